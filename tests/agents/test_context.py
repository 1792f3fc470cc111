import pytest

from memtend.store.budgets import measure

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
FILES = {
    "memory/MEMORY.md": f"""\
# Memory

## Index

- Before deploying, open [deploy](experience/deploy.md)
- [INVALID 2026-01-05: gone] Before faxing, open [fax](state/fax.md)

## Pinned rules

- Never invent data.
  - [INVALID 2026-01-05: wrong] Except in demos.
  - source: 2026-01-02.md#incident
- [INVALID 2026-01-05: lifted] Leave config/ alone.
- Never print {TOKEN} anywhere.

## Notes

- A body that is no index line.
""",
    "memory/experience/deploy.md": "# Deploying\n\n- Run the migration first.\n",
    "memory/state/fax.md": "# Fax\n\n- The machine is upstairs.\n",
    "memory/state/ports.md": "# Ports\n\n- The dev server is on 8080.\n",
    "memory/2026-01-02.md": "## Incident\n\nNumbers were invented.\n",
    "api/AGENTS.md": "## Hard rules\n\n- Only the API may open sockets.\n",
}


def test_pinned_rules_then_the_index_then_the_disciplines(repo):
    repo.commit(files=FILES)
    text = repo.run("context").stdout
    expected = (
        "Never invent data",
        "`memory/`",
        "Before deploying",
        "state/ports.md",
        "overwrite the old value",
    )
    places = [text.index(words) for words in expected]
    assert places == sorted(places)
    for absent in ("migration", "8080", "fax", "config/", "demos", "A body", "incident", "sockets", TOKEN):
        assert absent not in text


@pytest.mark.parametrize("host", ["workbuddy", "codebuddy", "claude", "codex", "gemini"])
def test_it_fits_the_limit_and_says_what_it_left_out(folder, host):
    lines = "".join(f"- 处理第 {n} 号任务之前，打开 [任务](state/task-{n}.md)\n" for n in range(600))
    folder.write("memory/MEMORY.md", f"# 记忆\n\n## 索引\n\n{lines}\n## 置顶规则\n\n- 禁止编造数据\n")
    made = folder.run("context", "--host", host, "--json").json
    assert 0.9 * made["limit"] < measure(made["text"], made["unit"]) <= made["limit"]
    assert "禁止编造数据" in made["text"]
    assert f"省略了 {len(made['left_out'])} 条" in made["text"]
    assert made["text"].count("打开") + len(made["left_out"]) == 600


@pytest.mark.parametrize("limit", [1, 150, 400])
def test_a_small_limit_keeps_rules_before_advice(folder, limit):
    folder.write("memory/MEMORY.md", FILES["memory/MEMORY.md"])
    text = folder.run("context", "--limit", str(limit), "--json").json["text"]
    assert len(text) <= limit
    assert ("Never invent data" in text) == (limit > 1)


def test_a_project_without_memory_gets_only_the_disciplines(folder):
    assert folder.run("context").stdout.startswith("## Keeping memory")
    assert folder.files() == {}
