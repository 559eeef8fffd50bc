"""The ways to get snag onto a machine, each followed by a suite that is far from the checkout."""

import os
import re
import shutil
import subprocess

import pytest

from support import ROOT
from support.preload import is_static

pytestmark = pytest.mark.release_only


def call(*command, **options):
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    result = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
    return result.stdout


def assert_runs_a_suite(project, binary):
    project.binary = binary
    project.run("init")
    project.run("--var", f"base_url={project.server.url}")
    assert "test result: ok. 1 passed" in project.stdout
    assert len(project.server.seen) == 1


@pytest.fixture(scope="module")
def build_directory(binary):
    if not (binary.parent / "CPackConfig.cmake").exists():
        pytest.skip("this binary is not in its build directory")
    return binary.parent


@pytest.fixture
def dynamic(binary):
    if is_static(binary):
        pytest.skip("tests/package checks how the static binary is linked")


def test_the_release_binary_is_hardened(binary, dynamic):
    elf = call("readelf", "--wide", "--program-headers", "--dynamic", "--dyn-syms", binary)
    assert re.search(r"\(FLAGS_1\).*\bPIE\b", elf), "position independent"
    assert "GNU_RELRO" in elf and "BIND_NOW" in elf, "full RELRO"
    assert re.search(r"GNU_STACK.* RW ", elf), "a stack that cannot be executed"
    assert "__stack_chk_fail" in elf, "stack protector"
    assert re.search(r"__\w+_chk@", elf), "fortify"


def test_the_release_binary_does_not_load_the_cxx_runtime(binary, dynamic):
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", call("readelf", "--dynamic", binary))
    assert "libc.so.6" in needed
    assert not [library for library in needed if library.startswith("libstdc++")]


def test_cmake_installs_the_binary_the_man_page_and_completions(project, build_directory, tmp_path):
    prefix = tmp_path / "a prefix"
    call("cmake", "--install", build_directory, "--prefix", prefix)

    assert "--fail-fast" in call("man", "--manpath", prefix / "share/man", "snag")
    for shell, path in [
        ("bash", "bash-completion/completions/snag"),
        ("zsh", "zsh/site-functions/_snag"),
        ("fish", "fish/vendor_completions.d/snag.fish"),
    ]:
        assert (prefix / "share" / path).read_text() == project.run("completions", shell)
    assert_runs_a_suite(project, prefix / "bin/snag")


def test_the_debian_package_names_its_dependencies_and_runs(project, build_directory, tmp_path):
    call("cpack", "--config", build_directory / "CPackConfig.cmake", "-B", tmp_path)
    [package] = tmp_path.glob("snag_*.deb")

    assert project.run("--version") == "snag " + call("dpkg-deb", "--field", package, "Version")
    depends = call("dpkg-deb", "--field", package, "Depends").strip().split(", ")
    assert {"ca-certificates", "libcurl4 (>= 7.88)"} <= set(depends)
    # Each Debian has its own ending for a library's package: libssl3, libssl3t64.
    libraries = {re.match(r"[a-z-]+", dependency)[0] for dependency in depends}
    assert {"libc", "libpcre", "libpsl", "libssl", "libutf", "libzstd", "zlib"} <= libraries
    assert not {"libstdc", "libgcc-s", "libtomlplusplus"} & libraries
    owners = {line.split()[1] for line in call("dpkg-deb", "--contents", package).splitlines()}
    assert owners == {"root/root"}

    call("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"
    assert "--fail-fast" in call("man", "--local-file", usr / "share/man/man1/snag.1.gz")
    assert (usr / "share/zsh/vendor-completions/_snag").read_text() == project.run("completions", "zsh")
    assert_runs_a_suite(project, usr / "bin/snag")
    assert "13 passed" in project.run(usr / "share/doc/snag/examples")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="these sources are not a git checkout")
def test_a_clone_of_the_last_commit_builds_installs_and_runs_without_its_sources(project, tmp_path):
    clone, prefix = tmp_path / "a clone", tmp_path / "prefix"
    call("git", "clone", ROOT.as_uri(), clone)
    call(clone / "scripts/build", cwd=tmp_path)
    call("cmake", "--install", clone / "build/release", "--prefix", prefix)
    shutil.rmtree(clone)
    assert_runs_a_suite(project, prefix / "bin/snag")


@pytest.mark.slow
def test_the_suite_that_trains_the_packaged_binary_passes(project):
    assert "5 passed; 0 failed" in project.run(ROOT / "scripts/packaging/training")
