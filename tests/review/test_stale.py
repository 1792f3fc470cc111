"""Each case: the code as the entry found it, the entry, and a later change to the code."""

import json

import pytest

from memtend.review.service import Review

BODY = "".join(f"    step({number})\n" for number in range(30))


def package(**sections):
    return json.dumps(sections, indent=2)


def routes(count):
    return "".join(f'@app.get("/thing{number}")\ndef handler{number}(): ...\n' for number in range(count))


def flow(name):
    return f"jobs:\n  x:\n    steps:\n      - uses: acme/{name}@v1\n"


# rule, level, entry, file, before, after (None deletes it), part of the evidence
DRIFTS = [
    ("path-gone", "error", "Billing lives in `src/bill/pay.py`", "src/bill/pay.py", "x", None, "deleted"),
    ("path-gone", "error", "支付逻辑在src/bill/pay.go里", "src/bill/pay.go", "x", None, "deleted"),
    ("path-gone", "error", "Jobs are in `src/jobs/`", "src/jobs/a.rs", "x", None, "src/jobs"),
    (
        "name-gone",
        "error",
        "`load_user()` reads a user",
        "a.py",
        "def load_user(): ...",
        "def load_users(): ...",
        "load_users",
    ),
    (
        "name-gone",
        "warning",
        "入口是startServer函数",
        "a.go",
        "func startServer() {}",
        "// startServer\n",
        "a.go",
    ),
    ("name-gone", "error", "`Scheduler` owns the queue", "a.rs", "pub struct Scheduler;", "", "a.rs"),
    ("name-gone", "error", "Call `findAll`", "A.java", "public List<A> findAll() {}", "", "A.java"),
    ("name-gone", "warning", "Set `SHOP_MODE`", "a.ts", "run(process.env.SHOP_MODE)", "run()", "a.ts"),
    ("route-gone", "warning", "`GET /api/thing1` lists", "a.py", routes(2), routes(1), "a.py"),
    (
        "package-gone",
        "warning",
        "Dates use `moment`",
        "package.json",
        package(dependencies={"moment": "^2.0.0"}),
        "{}",
        "package.json",
    ),
    (
        "package-gone",
        "warning",
        "技术栈：Gin",
        "go.mod",
        "require github.com/gin-gonic/gin v1.9.0\n",
        "",
        "go.mod",
    ),
    (
        "package-gone",
        "warning",
        "Notes come from note-maker",
        ".github/workflows/r.yml",
        flow("note-maker"),
        flow("other"),
        "r.yml",
    ),
    (
        "task-gone",
        "error",
        "Run `npm run check:types`",
        "package.json",
        package(scripts={"check:types": "tsc"}),
        package(scripts={"check:type": "tsc"}),
        "check:type ",
    ),
    ("task-gone", "error", "Run `make deploy`", "Makefile", "deploy:\n\tsh d\n", "all:\n\tcc\n", "Makefile"),
    ("task-gone", "warning", "Run `just ship`", "justfile", "test:\n  x\n", "test:\n  y\n", "test"),
    (
        "task-differs",
        "warning",
        "`deno task fmt` runs `deno fmt src`",
        "deno.json",
        package(tasks={"fmt": "deno fmt src"}),
        package(tasks={"fmt": "deno fmt lib"}),
        "deno fmt lib",
    ),
    (
        "version-differs",
        "warning",
        "Built on React 18",
        "package.json",
        "{}",
        package(dependencies={"react": "^19.1.0"}),
        "19.1.0",
    ),
    (
        "version-differs",
        "warning",
        "Needs Python 3.9+",
        "pyproject.toml",
        "",
        'requires-python = ">=3.11"',
        "3.11",
    ),
    (
        "version-differs",
        "warning",
        "使用 tokio 0.2",
        "Cargo.toml",
        "",
        'tokio = { version = "1.40" }',
        "1.40",
    ),
    (
        "version-differs",
        "warning",
        "Spring Boot 2.7",
        "pom.xml",
        "",
        "<artifactId>spring-boot-starter-parent</artifactId>\n<version>3.2.0</version>",
        "3.2.0",
    ),
    ("port-differs", "warning", "开发服务器端口：8080", "app.py", "PORT = 8080", "PORT = 9090", "9090"),
    ("value-differs", "warning", "`MAX_RETRIES = 3`", "a.py", "", "MAX_RETRIES = 5", "a.py:1"),
    ("value-differs", "warning", '`conf.py` has `mode="fast"`', "conf.py", "", 'mode = "safe"', "safe"),
    (
        "value-changed",
        "warning",
        "The request timeout is 30s",
        "a.ts",
        "const requestTimeout = 30;",
        "const requestTimeout = 60;",
        "60",
    ),
    ("value-changed", "warning", "模型用 glm-4.6", "a.yml", "model: glm-4.6", "model: glm-5.2", "glm-5.2"),
    ("count-differs", "warning", "The API has 4 routes", "a.py", routes(4), routes(9), "1"),
    ("count-differs", "warning", "共 3 个测试", "tests/test_a.py", "", "def test_a(): ...\n" * 8, "1"),
    (
        "line-moved",
        "warning",
        "`save_all` is at `a.py:1`",
        "a.py",
        "def save_all(): ...",
        f"def other():\n{BODY}def save_all(): ...",
        "a.py:32",
    ),
    ("name-unknown", "warning", "`a.py` exports `make_cart`", "a.py", "", "def other(): ...", "a.py"),
    (
        "pending-settled",
        "warning",
        "`export_csv` 尚未实现",
        "a.py",
        "",
        "def export_csv(): ...",
        "export_csv",
    ),
]


@pytest.mark.parametrize(("rule", "level", "entry", "file", "before", "after", "evidence"), DRIFTS)
def test_drift_is_found_with_evidence(repo, check, rule, level, entry, file, before, after, evidence):
    repo.commit("Start", {file: before, "MEMORY.md": f"- {entry}\n"}, date="2026-01-01")
    repo.commit("Change", {file: after}, date="2026-02-01")
    (finding,) = check(repo, "stale")
    assert (finding["rule"], finding["level"], finding["line"]) == (rule, level, 1)
    assert evidence in finding["evidence"]


def test_what_is_still_true_past_or_no_claim_is_left_alone(repo, check):
    memory = """\
- `src/old.py` was removed, and `old_way()` with it.
- `src/old.py` 已删除。
- Never call `old_way()`.
- Name modules by their job, e.g. `src/old.py`.
- The entry point is `app/main.ts`, imported as `./app/main.js`.
- The build writes `dist/out.js`.
- Install with `pnpm install`, and make sure that `npm run build` passes.
- React 17+ works; we are on React 19.
- `LIMIT_MS` is 5 seconds, and the port is 8080.
- [INVALID 2026-01-05: gone] See `src/old.py`.
- Deploy with care.
  - not: `old_way()` once emptied the table
"""
    files = {
        "src/old.py": "def old_way(): ...",
        "src/app/main.ts": "const LIMIT_MS = 5000;\nlisten(8080)",
        "dist/out.js": "x",
        "package.json": package(scripts={"build": "x"}, dependencies={"react": "^19.0.0"}),
        "memory/2026-01-01.md": "## Work\n\n`old_way()` is in `src/old.py`.\n",
    }
    repo.commit("Start", {**files, "MEMORY.md": memory}, date="2026-01-01")
    repo.commit("Tidy", {"src/old.py": None, "dist/out.js": None, ".gitignore": "dist/\n"})
    assert check(repo, "stale") == []


def test_a_rename_names_the_commit_and_prefills_the_correction(repo):
    repo.commit("Start", {"src/pay.py": BODY, "MEMORY.md": "- Billing: `src/pay.py`\n"}, date="2026-01-01")
    commit = repo.commit("Move", {"src/pay.py": None, "src/mid.py": BODY})
    repo.commit("Move again", {"src/mid.py": None, "lib/billing.py": BODY})
    (finding,) = repo.open().service(Review).findings()
    assert commit[:10] in finding.evidence
    assert finding.replacement == "Billing: `lib/billing.py`"


def test_a_loss_before_the_last_rewording_counts(repo, check):
    repo.commit(
        "Start", {"src/a.py": "x", "MEMORY.md": "- The parser lives in `src/a.py`\n"}, date="2026-01-01"
    )
    repo.commit("Delete", {"src/a.py": None}, date="2026-02-01")
    repo.commit("Reword", {"MEMORY.md": "- The main parser lives in `src/a.py`\n"}, date="2026-03-01")
    assert [finding["level"] for finding in check(repo, "stale")] == ["error"]


def test_a_record_of_past_work_gets_only_a_note(repo, check):
    repo.commit("Start", {"src/a.py": "x", "MEMORY.md": "## 2026-01-01 修复\n\n- 改动在 `src/a.py`\n"})
    repo.commit("Delete", {"src/a.py": None})
    assert [finding["level"] for finding in check(repo, "stale")] == ["note"]


def test_a_name_that_moved_to_another_file(repo, check):
    repo.commit("Start", {"a.py": "def make_cart(): ...", "MEMORY.md": "- `make_cart` is in `a.py`\n"})
    repo.commit("Move", {"a.py": "", "b.py": "def make_cart(): ..."})
    assert "b.py:1" in check(repo, "name-moved")[0]["evidence"]


@pytest.mark.parametrize(
    ("rule", "entry", "log"),
    [
        ("contradicted", "Dev server port: 8080", "Moved the dev server from port 8080 to 9090."),
        ("contradicted", "Dev server port: 8080", "The dev server now listens on port 9090."),
        ("contradicted", "开发服务器端口：8080", "开发服务器端口改为 9090。"),
        ("contradicted", "账单负责人：张三", "账单负责人从张三改为李四。"),
        ("contradicted", "短信走 Twilio", "接入了云信网关（替代 Twilio）。"),
        ("contradicted", "Mail goes out through Mailgun", "Postmark replaces Mailgun."),
        ("contradicted", "The flag is `fast_mode`", "`fast_mode` → `quick_mode`"),
        (
            "reworked",
            "`sync_job` polls the billing queue hourly",
            "For the billing queue, `sync_job` now gets pushes by webhook.",
        ),
        ("pending-settled", "CSV export is not yet implemented", "Implemented the CSV export."),
    ],
)
def test_a_later_log_overtakes_an_entry(repo, check, rule, entry, log):
    repo.commit("Start", {"memory/MEMORY.md": f"- {entry}\n"}, date="2026-01-01")
    repo.commit("Log", {"memory/2026-02-01.md": f"## Work\n\n{log}\n"}, date="2026-02-01")
    (finding,) = check(repo, "stale")
    assert (finding["rule"], finding["file"]) == (rule, "memory/MEMORY.md")
    assert "2026-02-01.md:3" in finding["evidence"]


def test_an_earlier_log_contradicts_nothing(repo, check):
    repo.commit(
        "Log", {"memory/2026-01-01.md": "## Work\n\nDev server port 8080 → 9090\n"}, date="2026-01-01"
    )
    repo.commit("Back", {"memory/MEMORY.md": "- Dev server port: 8080\n"}, date="2026-02-01")
    assert check(repo, "stale") == []


def test_a_later_commit_settles_a_to_do(repo, check):
    repo.commit("Start", {"MEMORY.md": "- [ ] Export invoices as PDF\n"}, date="2026-01-01")
    commit = repo.commit("feat: export invoices to PDF", date="2026-02-01")
    assert commit[:10] in check(repo, "pending-settled")[0]["evidence"]


def test_the_cache_is_extended_and_survives_damage_and_rewritten_history(repo, check):
    repo.commit("Start", {"src/a.py": "x", "src/b.py": "y", "MEMORY.md": "- `src/a.py` a\n- `src/b.py` b\n"})
    repo.commit("One", {"src/a.py": None})
    assert len(check(repo, "stale")) == 1
    repo.commit("Two", {"src/b.py": None})
    expected = check(repo, "stale")
    assert len(expected) == 2
    for damage in (
        b"\0{",
        b"[]",
        b'{"version": 1, "roots": "", "commits": [], "removed": [["a", 3, "", ""]]}',
    ):
        for name in ("removals.json", "findings.jsonl.gz"):
            (repo.open().private.cache / name).write_bytes(damage)
        assert check(repo, "stale") == expected
    repo.git("reset", "-q", "--hard", "HEAD~2")
    repo.commit("Other", {"src/b.py": None})
    assert [finding["line"] for finding in check(repo, "stale")] == [2]


def test_checking_runs_no_program_and_writes_nothing(repo, check, tmp_path):
    marker = tmp_path / "ran"
    files = {
        ".gitattributes": "* diff=x filter=x\n",
        "a.py": "def old_way(): ...",
        "MEMORY.md": "- `old_way`\n",
    }
    repo.commit("Start", files)
    repo.commit("Change", {"a.py": ""})
    for setting in ("diff.x.textconv", "diff.external", "filter.x.clean", "core.fsmonitor"):
        repo.git("config", setting, f"touch {marker.as_posix()}; cat")
    before = repo.files()
    assert check(repo, "name-gone")
    assert not marker.exists()
    assert repo.files() == before


def test_recalled_findings_are_the_same_until_a_watched_file_changes(repo, check):
    memory = "- `MAX_RETRIES = 3`\n- Ship by hand (expires: when `out/mode` contains `auto`)\n"
    repo.commit("Start", {"MEMORY.md": memory, "a.py": "MAX_RETRIES = 5", ".gitignore": "out/\n"})
    project = repo.open()
    first = project.service(Review).findings()
    assert Review(project).findings() == first
    (project.private.cache / "findings.jsonl.gz").write_text('{"key": 1}')
    assert Review(project).findings() == first
    repo.write("out/mode", "auto")
    assert [finding["rule"] for finding in check(repo)] == ["expired", "value-differs"]
    repo.write("a.py", "MAX_RETRIES = 3")
    assert [finding["rule"] for finding in check(repo)] == ["expired"]


@pytest.mark.parametrize(("code", "flagged"), [("x = 1\n", False), ("# 计算总价\nx = 1\n", True)])
def test_a_chinese_word_is_missed_only_in_code_that_has_chinese(repo, code, flagged):
    repo.commit("开始", {"MEMORY.md": "- 结算页支持优惠券\n", "src/cart.py": code}, date="2026-01-02")
    repo.commit("refactor: 移除优惠券", {"src/cart.py": code + "y = 2\n"}, date="2026-02-03")
    rules = [finding["rule"] for finding in repo.run("check", "--json").json["findings"]]
    assert ("given-up" in rules) == flagged


def test_a_word_that_describes_a_name_is_not_its_replacement(repo):
    files = {
        "MEMORY.md": "- The loader reads `SHOP_FILES` at the start\n",
        "src/load.py": "SHOP_FILES = []\n",
    }
    repo.commit("Start", files, date="2026-01-02")
    note = "## Bad rename\n\n- A blind rename turned SHOP_FILES → nonexistent STORE_FILES in the loader\n"
    repo.commit("Log", {"memory/2026-02-03.md": note}, date="2026-02-03")
    assert "nonexistent" not in repo.run("check").stdout
