"""install, uninstall, doctor, extension-path and extension-zip, as real commands."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from clipdown.native_host.identity import source_manifest
from clipdown.native_host.install.browsers import System, profile_target
from clipdown.native_host.install.checks import host_findings
from clipdown.native_host.install.launcher import write_launcher
from clipdown.native_host.install.registration import register
from clipdown.version import VERSION
from tests.support.agents import move_port
from tests.support.command import clipdown


@pytest.fixture
def person(tmp_path, monkeypatch):
    """A home folder with Brave in it, and a CLIPDOWN_HOME that is hard on a shell."""
    home, ours = tmp_path / "person", tmp_path / "it's $HOME, Zoë"
    (home / ".config/BraveSoftware/Brave-Browser").mkdir(parents=True)
    ours.mkdir()
    move_port(ours)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("CLIPDOWN_HOME", str(ours))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    return home


def succeeds(*arguments):
    done = clipdown(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_install_then_doctor_then_uninstall(person, tmp_path):
    profile = tmp_path / "profile"
    neighbour = person / ".mozilla/native-messaging-hosts/another.host.json"
    neighbour.parent.mkdir(parents=True)
    neighbour.touch()

    said = succeeds("install")
    succeeds("install", "--profile", profile)

    folder = Path((succeeds("extension-path")).strip())
    assert str(folder) in said
    assert (folder / "manifest.json").is_file()
    assert not any(path.is_symlink() for path in folder.rglob("*"))
    hosts = person / ".config/BraveSoftware/Brave-Browser/NativeMessagingHosts"
    manifest = json.loads((hosts / "clipdown.host.json").read_text())
    assert manifest["allowed_origins"] == ["chrome-extension://dkfebpchfhiedmmkfnhhmchnpjeeidjl/"]
    assert Path(manifest["path"]).is_absolute()

    report = succeeds("doctor")
    assert "ok    Native host for Brave: started" in report
    assert f"ok    Native host for the profile {profile}: started" in report
    assert re.search("ok    Headless browser: .* rendered a page", report)
    assert "note  Keyring" in report
    assert "token is in the file" in report

    succeeds("uninstall")
    assert list(tmp_path.rglob("clipdown.host.json")) == []
    assert not folder.exists()
    assert not Path(manifest["path"]).exists()
    assert neighbour.exists()


def test_doctor_fails_with_the_next_step(person, monkeypatch):
    monkeypatch.setenv("CLIPDOWN_BROWSER", str(person / "no-browser"))
    done = clipdown("doctor")
    report = done.stdout
    assert done.returncode == 1
    assert "FAIL  Native host: not registered for any browser. Run `clipdown install`." in report
    assert "FAIL  Headless browser" in report


def test_uninstall_keeps_other_profiles_and_other_installations(person, tmp_path):
    kept, dropped, taken = (profile_target(System(), tmp_path / name) for name in "abc")
    launcher = write_launcher("linux")
    for target in (kept, dropped, taken):
        register(target, launcher)
    taken.manifest.write_text(taken.manifest.read_text().replace("clipdown-host", "elsewhere"))

    succeeds("uninstall", "--profile", tmp_path / "b")
    assert [kept.manifest.exists(), dropped.manifest.exists(), launcher.exists()] == [1, 0, 1]
    succeeds("uninstall")
    assert [kept.manifest.exists(), taken.manifest.exists()] == [False, True]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda script: script.replace("exec ", "echo Welcome; exec "), "other than frames"),
        (lambda script: script.replace("exec ", "exec /moved"), "ended with status 127"),
        (lambda script: "#!/no/such/shell", "could not be started"),
    ],
)
def test_a_broken_host_is_diagnosed(person, tmp_path, damage, words):
    target, launcher = profile_target(System(), tmp_path), write_launcher("linux")
    register(target, launcher)
    launcher.write_text(damage(launcher.read_text()))
    [finding] = host_findings([target])
    assert finding.verdict == "FAIL"
    assert words in finding.text


def test_an_upgrade_refreshes_the_same_folder(person):
    folder = Path((succeeds("extension-path", "--firefox")).strip())
    script = (folder / "background/main.js").read_text()
    (folder / "background/main.js").write_text("an older version")
    (folder / "background/retired.js").touch()

    assert (succeeds("extension-path", "--firefox")).strip() == str(folder)

    assert (folder / "background/main.js").read_text() == script
    assert not (folder / "background/retired.js").exists()


def test_the_zips_hold_every_file_that_they_name_and_nothing_of_this_machine(tmp_path):
    chromium, firefox = (succeeds("extension-zip", "-o", tmp_path / "dist")).splitlines()
    manifests = []
    for path in (chromium, firefox):
        with zipfile.ZipFile(path) as archive:
            manifest = archive.read("manifest.json").decode()
            named = set(re.findall(r'"([\w/]+\.(?:png|js|html))"', manifest))
            assert len(named) > 5
            assert named <= set(archive.namelist())
            assert json.loads(archive.read("installation.json"))["command"] == "clipdown install"
            assert not any(name.endswith(".ts") for name in archive.namelist())
        manifests.append(json.loads(manifest))
    for manifest in manifests:
        assert not {"key", "host_permissions", "content_scripts"} & manifest.keys()
    assert [list(each["background"]) for each in manifests] == [
        ["service_worker", "type"],
        ["type", "scripts"],
    ]
    assert source_manifest()["version"] == VERSION
