import pytest

from clipdown import InvalidRequestError
from clipdown.settings import Settings, load_settings

TEXT = '# für mich\nversion = 1\nallow_private = ["localhost:3000"]\nignore_robots = "a.example"\n'


def test_no_file_means_the_defaults():
    assert load_settings() == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_file_as_editors_save_it(home, encoding, line_end):
    (home / "settings.toml").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert load_settings() == Settings(("localhost:3000",), ("a.example",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("allow_private = [localhost]", "line 1"),
        ("allow-private = []", "no setting 'allow-private'"),
        ("allow_private = true", "list of hosts"),
        ('port = "80"', "no quotes"),
        ("version = 2", "version 1"),
    ],
)
def test_a_mistake_is_named(home, text, cause):
    (home / "settings.toml").write_text(text)
    with pytest.raises(InvalidRequestError, match=f"settings.toml.*{cause}"):
        load_settings()
