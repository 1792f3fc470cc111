"""Indexing and searching generated transcripts, against `json.loads` and `grep -rF` in the same run.

python -m tests.benchmarks.conversations [--size MB] [--talk FACTOR]

The data is made in a temporary home, and deleted afterwards.
"""

import argparse
import contextlib
import itertools
import json
import math
import multiprocessing
import os
import random
import resource
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from functools import cache, partial
from pathlib import Path
from unittest import mock

from memtend.conversations.service import Conversations
from memtend.project import Project
from memtend.search import search
from tests.conversations import transcripts

MB = 1_000_000
MEMORY = ".workbuddy/memory/MEMORY.md"
HOSTS = {
    transcripts.Claude: 40,
    transcripts.WorkBuddy: 25,
    transcripts.Codex: 10,
    transcripts.PaginatedCodex: 10,
    transcripts.CodeBuddy: 5,
    transcripts.Gemini: 5,
    transcripts.OpenClaw: 5,
}
CHINESE = (
    "的 了 是 在 我们 这个 数据 文件 问题 可以 需要 已经 测试 修改 分析 配置 接口 用户 功能 代码 "
    "结果 检查 运行 错误 服务 部署 报告 缓存 订单 门店 经营 月份 关于 对话 "
    "导出 脚本 端口 迁移 权限 账号 日志 性能 库存 销售 客户 模板"
)
ENGLISH = (
    "the to and a of is in that it for this file with we test now not run error data use function change"
    " update config server build user token cache account deploy report call migration pnpm c++ foo-bar"
)
QUERIES = (
    "门店",
    "数据",
    "c++",
    "foo-bar",
    "deploy pnpm",
    "nowhere",
    "找一下 9 月份关于门店经营数据分析的对话",
    "why did we change the cache config of the server",
)


@cache
def zipf_weights(count):
    return list(itertools.accumulate(1 / (rank + 2) for rank in range(count)))


class Generator:
    """Sizes are log-normal. Prose follows Zipf's law, and tool output is real source code."""

    def __init__(self, talk):
        self.random, self.talk, self.mix = random.Random(6), talk, Counter()
        sources = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
        self.code = "".join(path.read_text(encoding="utf-8", errors="replace") for path in sources)
        han = [chr(0x4E00 + 7 * number) for number in range(2500)]
        chinese = ["".join(self._zipf(han, self.random.choice((2, 2, 3)))) for _word in range(20_000)]
        english = [word for word in dict.fromkeys(self.code.lower().split()) if word.isalpha() or "_" in word]
        self.pools = {
            "zh": self._sentences(CHINESE.split() + chinese, "", "，，。", english),
            "en": self._sentences(ENGLISH.split() + english[:30_000], " ", [", ", ". ", ".\n"], english),
        }
        self.rules = []

    def _zipf(self, words, count):
        return self.random.choices(words, cum_weights=zipf_weights(len(words)), k=count)

    def _sentences(self, words, gap, ends, names):
        def clause():
            code = f" `{self.random.choice(names)}` {self.random.randrange(999)} " * (
                self.random.random() < 0.25
            )
            return gap.join(self._zipf(words, self.random.randint(3, 11))) + code + self.random.choice(ends)

        return [clause() for _clause in range(150_000)]

    def _size(self, median, spread):
        return min(3 * MB, int(self.random.lognormvariate(math.log(median), spread)) + 1)

    def prose(self, language, median, kind="messages"):
        clauses = self._size(median * (self.talk if kind == "messages" else 1), 1) // 50 + 1
        text = "".join(self.random.choices(self.pools[language], k=clauses))
        self.mix[kind] += len(text.encode())
        return text

    def output(self, median, spread=1.4):
        size = self._size(median, spread)
        start = self.random.randrange(len(self.code) - size)
        return self.code[start : start + size]

    def remember(self, script, language):
        memory = "\n".join(self.rules[-60:])
        self.rules.append("- " + " ".join(self.prose(language, 80, "memory").split()))
        self.mix["memory"] += len(memory.encode())
        script.read(MEMORY, memory).edit(MEMORY, "# Rules", f"# Rules\n{self.rules[-1]}")

    def turn(self, script, language):
        script.user(self.prose(language, 120))
        for _call in range(self._size(6, 0.8)):
            chance, name = self.random.random(), f"src/module_{self.random.randrange(300)}.py"
            if self.random.random() < 0.3:
                script.think(self.prose(language, 400, "thinking"))
            if self.random.random() < 0.4:
                script.reply(self.prose(language, 90))
            if chance < 0.4:
                script.shell(f"pytest -q tests/{name}", self.output(600))
            elif chance < 0.75:
                script.read(name, self.output(3000, 1.1))
            elif chance < 0.95:
                script.edit(name, self.output(200, 1), self.output(300, 1), originalFile=self.output(6000, 1))
            else:
                script.write(name, self.output(2500, 1))
        if self.random.random() < 0.1:
            self.remember(script, language)
        script.reply(self.prose(language, 600))

    def fill(self, home, root, size):
        for number in itertools.count():
            if self.mix["all"] >= size:
                break
            (host,) = self.random.choices(list(HOSTS), list(HOSTS.values()))
            day = date.today() - timedelta(days=120 - 120 * self.mix["all"] // size)
            script, language = host(home, root, f"{number:012}", day.isoformat()), ("zh", "en")[number % 2]
            for _turn in range(self._size(7, 1)):
                self.turn(script, language)
            self.mix.update(all=script.save().path.stat().st_size, files=1, lines=len(script.records))
        (root / MEMORY).parent.mkdir(parents=True)
        (root / MEMORY).write_text("# Rules\n" + "\n".join(self.rules[-200:]), encoding="utf-8")
        return self.mix


def generate(home, root, size, talk):
    return Generator(talk).fill(home, root, size)


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def parse_every_line(home):
    for path in home.rglob("*.jsonl"):
        with path.open("rb") as file:
            for line in file:
                json.loads(line)


def index(root, stop_at=2.0):
    """Runs in a process of its own, for the sake of its peak memory."""
    totals = []

    def progress(done, total):
        totals.append(total)
        if done > total * stop_at:
            raise KeyboardInterrupt

    conversations = Project(root).service(Conversations)

    def refresh():
        with contextlib.suppress(KeyboardInterrupt):
            conversations.refresh(progress)

    seconds = timed(refresh)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, peak, totals, conversations.coverage()


def apart(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def measure_indexing(home, root):
    before = timed(lambda: parse_every_line(home))
    (wall, cpu), peak, totals, coverage = apart(index, root)
    after = timed(lambda: parse_every_line(home))
    base_wall, base_cpu = map(statistics.mean, zip(before, after, strict=True))
    print(f"json.loads, mean of a run before and one after: {base_wall:.2f} s, CPU {base_cpu:.2f} s")
    print(f"first indexing: {wall:.2f} s, {wall / base_wall:.2f}x; CPU {cpu / base_cpu:.2f}x (target 3x)")
    stored = sum(path.stat().st_size for path in Project(root).private.cache.iterdir())
    print(f"peak memory {peak / MB:.0f} MB (target 300); index {stored / MB:.0f} MB; {coverage.turns} turns")
    Project(root).private.forget()
    apart(index, root, 0.5)
    _seconds, _peak, resumed, same = apart(index, root)
    left = resumed[0] / totals[0]
    print(f"stopped half-way: {left:.0%} was left to read; same result: {same == coverage}")


def measure_search(home, root):
    project = Project(root)
    search(project, "warm")
    for query in QUERIES:
        # Counting spares grep the time of printing, and /dev/null would let it stop at the first match.
        grep = partial(subprocess.run, ["grep", "-rFc", query, str(home)], stdout=subprocess.PIPE)
        theirs = [timed(grep)[0] for _run in range(3)]
        ours = [timed(partial(search, project, query))[0] for _run in range(3)]
        mine, base = statistics.median(ours), statistics.median(theirs)
        hits = len(search(project, query))
        print(f"search {mine:.3f} s, grep {base:.3f} s, {mine / base:.2f}x, {hits} hits: {query}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000, help="MB of transcripts")
    parser.add_argument("--talk", type=float, default=1, help="scales the length of messages")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        top = Path(temporary).resolve()
        home, root = top / "home", top / "project"
        home.mkdir()
        root.mkdir()
        folders = {"HOME": home, "XDG_CACHE_HOME": top / "cache", "XDG_DATA_HOME": top / "data"}
        environment = {"PATH": os.environ["PATH"], **{name: str(path) for name, path in folders.items()}}
        with mock.patch.dict(os.environ, environment, clear=True):
            mix = apart(generate, home, root, options.size * MB, options.talk)
            shares = ", ".join(
                f"{kind} {mix[kind] / mix['all']:.1%}" for kind in ("messages", "thinking", "memory")
            )
            print(f"{mix['all'] / MB:.0f} MB in {mix['files']} files and {mix['lines']} lines: {shares}")
            measure_indexing(home, root)
            measure_search(home, root)


if __name__ == "__main__":
    main()
