"""Says what goes into the wheel, which takes more than pyproject.toml can express."""

from setuptools import find_namespace_packages, setup

APPS = ["opencompletion", "reports", "rooms", "mastery", "activities", "codeexec", "people", "bench"]
# A checkout keeps these at the top, where they are easy to find; a wheel needs them inside a package.
RESOURCES = ["templates", "static", "fixtures"]

code = find_namespace_packages(include=[f"{app}*" for app in APPS], exclude=["*.tests", "*.tests.*", "*__pycache__"])
resources = {f"opencompletion.{name}": name for name in RESOURCES}
setup(
    packages=[*code, *resources],
    package_dir=resources,
    include_package_data=False,
    package_data={"": ["*"], **{package: ["**/*"] for package in resources}},
)
