from opencompletion.cli import main

main()
