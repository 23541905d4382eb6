# make run [HOST=0.0.0.0] [PORT=8123]   serve the site
# make test [ARGS="rooms -x"]           run the tests
# Each target first installs what it lacks. PYTHON=/path/to/python chooses what .venv is built from.

PORT ?= 8000
# Some shells export a HOST of their own, so from the environment only an address is taken.
HOST := $(or $(filter 0.0.0.0 :: 10.% 172.% 192.%,$(HOST)),127.0.0.1)

SOURCE = opencompletion reports rooms mastery activities codeexec people bench

.PHONY: run test venv init-db lint bench messages

run:
	sh scripts/system-packages.sh redis-server bubblewrap
	sh scripts/venv.sh model-unless-endpoint
	exec .venv/bin/python manage.py serve --host $(HOST) --port $(PORT)

test:
	sh scripts/system-packages.sh redis-server bubblewrap chromium
	sh scripts/venv.sh dev model
	.venv/bin/python -m compileall -q $(SOURCE)
	.venv/bin/python -m pytest -n logical --maxprocesses 4 --dist loadfile $(ARGS)

venv:
	sh scripts/system-packages.sh redis-server bubblewrap
	sh scripts/venv.sh dev model

init-db:
	sh scripts/venv.sh
	.venv/bin/python manage.py migrate

lint:
	sh scripts/venv.sh dev model
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy $(SOURCE)
	.venv/bin/lint-imports
	.venv/bin/python manage.py makemigrations --check --dry-run

# Needs GNU gettext. The compiled catalogue is committed, so that users do not.
messages:
	sh scripts/venv.sh
	.venv/bin/python manage.py makemessages --all --no-location --no-obsolete --no-wrap -i .venv -i tests -i build -i data
	cd opencompletion && ../.venv/bin/python ../manage.py compilemessages

bench: venv
	.venv/bin/python -m bench $(ARGS)
