"""The program in a real pty."""

import os
import re
import signal
import sys

import pytest

pytest.importorskip("termios")

from tests.terminal import Terminal

MEMTEND = [sys.executable, "-m", "tui"]
REASON = "用户偏好已经改变，这条规则不再适用，详见今天的日志"


def test_mark_commit_and_undo_with_a_chinese_reason(shop):
    before = shop.files()
    with Terminal(MEMTEND, shop.root, (80, 24)) as terminal:
        terminal.expect("Lin Example")
        terminal.send(f"x{REASON}\rc\r")
        terminal.expect("Committed as")
        assert REASON in shop.git("show", "HEAD:memory/MEMORY.md")
        terminal.send("z")
        terminal.expect("Undo:")
        terminal.send("q")
        assert terminal.wait() == 0
        assert terminal.is_restored
        assert not re.search(rb"\x1b\[>\d+u", terminal.output), "the kitty protocol garbles input methods"
    assert shop.files() == before


def test_no_escape_sequence_from_files_or_git_reaches_the_terminal(repo):
    hostile = "\x1b]0;pwned\x07 \x1b[41mred \x9b2J \u202eevil"
    repo.commit(
        hostile, {"memory/n\x1b]0;pwned\x07.md": f"- Never {hostile}\n"}, author="A\x1b]0;pwned\x07 Example"
    )
    with Terminal(MEMTEND, repo.root) as terminal:
        terminal.expect("Example")
        terminal.send("o")
        terminal.expect("Amend the rule")
        terminal.send("\t\x1b[200~pasted\x9b2J\u202e\x1b[201~")
        terminal.expect("pasted")
        terminal.send("\x03q")
        assert terminal.wait() == 0
    for sequence in ("\x1b]0;pwned", "\x1b[41mred", "\x9b", "\u202e"):
        assert sequence.encode() not in terminal.output


def test_no_color_sends_no_colour(shop):
    with Terminal(MEMTEND, shop.root, NO_COLOR="1", COLORTERM="truecolor") as terminal:
        terminal.expect("Lin Example")
    assert not re.search(rb"\x1b\[[\d;]*[34]8;[25];", terminal.output)


def test_a_signing_prompt_gets_the_terminal(shop, tmp_path):
    signer = tmp_path / "signer"
    signer.write_text(
        '#!/bin/sh\ncat >/dev/null\nprintf "Passphrase: " >/dev/tty\nread word </dev/tty\n'
        'printf "\\n[GNUPG:] SIG_CREATED \\n" >&2\n'
        'printf -- "-----BEGIN PGP SIGNATURE-----\\n$word\\n-----END PGP SIGNATURE-----\\n"\n'
    )
    signer.chmod(0o755)
    shop.git("config", "gpg.program", str(signer))
    shop.git("config", "commit.gpgsign", "true")
    with Terminal(MEMTEND, shop.root) as terminal:
        terminal.expect("Lin Example")
        terminal.send("xold\rc\r")
        terminal.expect("Passphrase:")
        terminal.send("sesame\r")
        terminal.expect("Committed as")
    assert "sesame" in shop.git("cat-file", "commit", "HEAD")


def test_the_app_comes_back_when_the_editor_is_missing(shop):
    with Terminal(MEMTEND, shop.root, EDITOR="no-such-editor") as terminal:
        terminal.expect("Lin Example")
        terminal.send("e")
        terminal.expect("could not be started")
        terminal.send("q")
        assert (terminal.wait(), terminal.is_restored) == (0, True)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP"])
def test_a_signal_restores_the_terminal(shop, name):
    with Terminal(MEMTEND, shop.root) as terminal:
        terminal.expect("Lin Example")
        os.kill(terminal.process.pid, getattr(signal, name))
        terminal.wait()
        assert terminal.is_restored
        assert b"Traceback" not in terminal.output


def test_an_ascii_locale_still_shows_and_takes_chinese(repo):
    repo.commit("开始", {"memory/笔记.md": "- 禁止跨模块直接导入\n"})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with Terminal(MEMTEND, repo.root, **ascii_only) as terminal:
        terminal.expect("禁止跨模块直接导入", "开始")
        terminal.send("x已经过时\rc\r")
        terminal.expect("Committed as")
    assert "已经过时" in repo.git("show", "HEAD")


def test_the_demo_opens_in_chinese_and_leaves_nothing_behind(folder, home):
    with Terminal([*MEMTEND, "demo", "--lang", "zh"], folder.root) as terminal:
        terminal.expect("经验", "Claude Code")
        terminal.send("q")
        assert terminal.wait() == 0
    assert [path.name for path in home.iterdir()] == [".gitconfig"]
