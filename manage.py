#!/usr/bin/env python3
from opencompletion.cli import main

if __name__ == "__main__":
    main()
