import gc
import importlib
import pkgutil
import re

import memtend
from memtend.patterns import LazyPattern, regex


def test_a_lazy_pattern_keeps_its_flags():
    assert regex("port", re.I).sub("host", "PORT 80") == "host 80"


def test_every_pattern_compiles():
    for module in pkgutil.walk_packages(memtend.__path__, "memtend."):
        importlib.import_module(module.name)
    patterns = [one for one in gc.get_objects() if type(one) is LazyPattern]
    assert patterns
    assert all(one.groups >= 0 for one in patterns)
