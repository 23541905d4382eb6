import re
from pathlib import Path

import polib
import pytest

CATALOGUES = sorted((Path(__file__).parent.parent / "locale").glob("*/LC_MESSAGES/django.po"))
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sd%]|\{\w+\}|<[^<>]+>")


@pytest.fixture(scope="module", params=CATALOGUES, ids=lambda path: path.parent.parent.name)
def catalogue(request):
    return polib.pofile(request.param)


def test_every_language_on_offer_has_a_catalogue(settings):
    offered = {code for code, _name in settings.LANGUAGES} - {settings.LANGUAGE_CODE}
    assert offered == {path.parent.parent.name for path in CATALOGUES}


def test_no_entry_is_empty_or_fuzzy(catalogue):
    assert [entry.msgid for entry in catalogue if not entry.translated()] == []


def test_the_compiled_catalogue_is_up_to_date(catalogue):
    def words(entries):
        return {(entry.msgctxt, entry.msgid): entry.msgstr_plural or entry.msgstr for entry in entries}

    assert words(polib.mofile(Path(catalogue.fpath).with_suffix(".mo"))) == words(catalogue), "Run `make messages`."


def test_placeholders_and_tags_agree(catalogue):
    for entry in catalogue:
        for form, translated in (entry.msgstr_plural or {0: entry.msgstr}).items():
            original = entry.msgid_plural if form else entry.msgid
            assert sorted(PLACEHOLDER.findall(translated)) == sorted(PLACEHOLDER.findall(original)), original
