"""The built program as a real Flatpak, on a runtime made of this computer's own files."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from .app import PROGRAM, ROOT, App, find_descendants

APP_ID = "io.github.sandtally.Sandtally"
MANIFEST = ROOT / "flatpak" / f"{APP_ID}.json"
RUNTIME = "io.github.sandtally.TestRuntime"
SPAWN = "/usr/libexec/flatpak-xdg-utils/flatpak-spawn"
TOOLS = "env fallocate fc-list flock python3 rm setsid sh sleep touch"
LIBRARIES = Path("/usr/lib/python3/dist-packages")
FOLDERS = [
    *Path("/usr/lib").glob("python3.*"),
    "/usr/lib/locale/C.utf8",
    "/usr/share/fonts/opentype/noto",
    "/usr/share/matplotlib",
    "/usr/share/mime",
    "/usr/share/zoneinfo",
]
BUS_CONFIG = """<busconfig>
  <listen>unix:path={folder}/bus</listen>
  <servicedir>{folder}</servicedir>
  <policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>"""
PORTAL = "[D-BUS Service]\nName=org.freedesktop.portal.Flatpak\nExec=/usr/libexec/flatpak-portal\n"


def link_or_copy(source, target):
    try:
        os.link(os.path.realpath(source) if os.path.islink(source) else source, target)
    except FileNotFoundError:
        pass  # A link to what is not installed.
    except OSError:
        shutil.copy2(source, target)


def put(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    if not target.exists():
        link_or_copy(source, target)


def put_folder(source, target):
    skipped = shutil.ignore_patterns("tests", "test")
    shutil.copytree(source, target, ignore=skipped, copy_function=link_or_copy)


def find_shared_libraries(programs, modules):
    listing = subprocess.run(["ldd", *programs], capture_output=True, text=True).stdout
    # One question to the loader about all the modules, since ldd takes seconds over hundreds.
    env = {"LD_TRACE_LOADED_OBJECTS": "1", "LD_PRELOAD": " ".join(map(str, modules))}
    listing += subprocess.run("/usr/bin/true", env=env, capture_output=True, text=True).stdout
    return set(re.findall(r"^\t.*?(/\S+) \(0x", listing, re.MULTILINE)) - set(map(str, modules))


def start_bus(folder, env, **switch):
    """A bus that starts Flatpak's portal and nothing else. It stands in for the system's too."""
    (folder / "bus.conf").write_text(BUS_CONFIG.format(folder=folder))
    (folder / "org.freedesktop.portal.Flatpak.service").write_text(PORTAL)
    for name in ("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"):
        env[name] = f"unix:path={folder}/bus"
    command = ["dbus-daemon", "--config-file", folder / "bus.conf", "--print-address"]
    bus = subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **switch
    )
    bus.stdout.readline()
    bus.stdout.close()
    return bus


class Installation:
    """Has the manifest's permissions, and its places for the libraries and tools."""

    def __init__(self, owner):
        self.folder = Path(tempfile.mkdtemp(prefix="sandtally-flatpak-"))
        self.folder.chmod(0o755)
        self.path = self.folder / "installed"
        self._env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.folder),
            "FLATPAK_USER_DIR": str(self.path),
            # Otherwise each step waits for whatever else is being written to the disk.
            "OSTREE_SUPPRESS_SYNCFS": "1",
        }
        bus = start_bus(self.folder, self._env)
        try:
            self._install_empty()
        finally:
            bus.terminate()
            bus.wait()
        for path in (self.path, *self.path.rglob("*")):
            os.chown(path, owner.pw_uid, owner.pw_gid, follow_symlinks=False)
        # Filling them afterwards spares Flatpak from taking the checksum of every file.
        self._fill(self._find_files("runtime", RUNTIME), self._find_files("app", APP_ID))

    def _flatpak(self, *arguments):
        done = subprocess.run(
            ["flatpak", *arguments], cwd=self.folder, env=self._env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def _install_empty(self):
        runtime = f"runtime={RUNTIME}/{self._flatpak('--default-arch')}/master"
        for name, metadata in (
            ("runtime", f"[Runtime]\nname={RUNTIME}\n"),
            ("app", f"[Application]\nname={APP_ID}\n{runtime}\n"),
        ):
            for part in ("files", "usr"):
                (self.folder / name / part).mkdir(parents=True)
            (self.folder / name / "metadata").write_text(metadata)
        permissions = json.loads(MANIFEST.read_text())["finish-args"]
        self._flatpak("build-finish", "--command=sandtally", *permissions, "app")
        self._flatpak("build-export", "--runtime", "repo", "runtime")
        self._flatpak("build-export", "repo", "app")
        self._flatpak("remote-add", "--user", "--no-gpg-verify", "local", "repo")
        self._flatpak("install", "--user", "--noninteractive", "local", RUNTIME, APP_ID)

    def _find_files(self, kind, name):
        return next(self.path.glob(f"{kind}/{name}/*/master/active/files"))

    def _fill(self, usr, app):
        tools = [SPAWN, *(f"/usr/bin/{name}" for name in TOOLS.split())]
        own = [PROGRAM, "/usr/bin/pdftotext", "/usr/bin/pdfinfo"]
        for programs, prefix in ((tools, usr), (own, app)):
            for program in programs:
                put(program, prefix / "bin" / Path(program).name)
        for folder in FOLDERS:
            put_folder(folder, usr / Path(folder).relative_to("/usr"))
        put_folder(LIBRARIES, app / "lib/analysis")
        put_folder("/etc/fonts", usr / "etc/fonts")
        put("/etc/matplotlibrc", usr / "etc/matplotlibrc")

        modules = [*Path("/usr/lib").glob("python3.*/lib-dynload/*.so"), *LIBRARIES.rglob("*.so")]
        # The worker loads this one by name.
        timers = map(str, Path("/usr/lib").glob("*/librt.so.1"))
        for library in (*timers, *find_shared_libraries([*tools, *own], modules)):
            put(library, usr / library.removeprefix("/usr").lstrip("/"))
        # Flatpak insists on running it, though every library is in a standard place.
        put("/usr/sbin/ldconfig", usr / "bin/ldconfig")

    def close(self):
        shutil.rmtree(self.folder)


class FlatpakApp(App):
    """It is also granted its home, for the tests' files. The guards must hold even so."""

    launcher = "flatpak-spawn"

    def __init__(self, installation, user=None):
        super().__init__(user)
        self.data = self.home / ".var/app" / APP_ID / "data/sandtally"
        self.env["FLATPAK_USER_DIR"] = str(installation.path)
        # Flatpak forbids the tracing that the search for leaks needs.
        self.env["ASAN_OPTIONS"] += ":detect_leaks=0"
        self._fatal = self.env.pop("G_DEBUG")
        self._bus = start_bus(self.folder("run"), self.env, **self.switch)
        self.options = []

    @property
    def command(self):
        options = ["--filesystem=home", "--nosocket=fallback-x11", f"--env=G_DEBUG={self._fatal}"]
        # As a user gives it a key, which Flatpak then also writes to /.flatpak-info.
        options += [f"--env={name}={self.env[name]}" for name in self.env if name.endswith("_KEY")]
        return ["flatpak", "run", "--user", *options, *self.options, APP_ID]

    def set_program_path(self, path):
        self.options = [f"--env=PATH={path}", "--command=/app/bin/sandtally"]

    def send_signal(self, process, number):
        """Flatpak passes none on."""
        names = {pid: Path(f"/proc/{pid}/comm") for pid in find_descendants(process.pid)}
        os.kill(next(int(p) for p in names if names[p].read_text() == "sandtally\n"), number)

    def close(self):
        self._bus.terminate()
        self._bus.wait()
        super().close()
