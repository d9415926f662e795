"""Ordinary edits to plugins. Each has its files, in which § is first 2 and then 3.

The plugins are mine.py, and two.py if it is there. The indicator `w` depends on the edit.
"""

import json

from tests.conftest import DATA

AT_IMPORT = json.loads((DATA / "plugin_edits.json").read_bytes())
HEAD = "import os, flocktui, numpy as np\nfrom pathlib import Path\nHERE = Path(__file__).parent\n"


def plugin(body, before=""):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return f"{HEAD}{before}\n@flocktui.indicator\ndef w(frame):\n{lines}"


_SIMULATING = """
def flown(frame, busy=[]):
    if busy:  # that run is measured too
        return 0
    busy.append(1)
    x = flocktui.simulate(model="other", birds=1, steps=1).x_final.item()
    return busy.clear() or x
"""
# A name that begins with $ is an environment variable, and § may stand in a file's name.
MORE = {
    "a file read while it runs": {
        "mine.py": plugin("return float((HERE / 'k.txt').read_text())"),
        "k.txt": "§",
    },
    "a file in the working folder": {"mine.py": plugin("return np.loadtxt('k.txt')"), "k.txt": "§"},
    "a file that pandas reads once": {
        "mine.py": plugin(
            "return table().k[0]",
            "import functools, pandas\n@functools.cache\n"
            "def table(): return pandas.read_csv(HERE / 'data/k.csv')",
        ),
        "data/k.csv": "k\n§",
    },
    "a file read in a thread": {
        "mine.py": plugin(
            "with ThreadPoolExecutor() as pool:\n return pool.submit(np.loadtxt, 'k.txt').result()",
            "from concurrent.futures import ThreadPoolExecutor",
        ),
        "k.txt": "§",
    },
    "a file that only C opens": {
        "mine.py": plugin(
            "return SETTINGS['k']",
            "import subprocess\n"
            "SETTINGS = {'k': float(subprocess.check_output(['cat', HERE / 'k.txt']))}",
        ),
        "k.txt": "§",
    },
    "a file that h5py reads while it runs": {
        "mine.py": plugin("with h5py.File('k.h5') as file:\n return file['k'][()]", "import h5py"),
        "two.py": "import h5py\nwith h5py.File('k.h5', 'w') as file: file['k'] = §",
    },
    "a file that is mapped into memory": {
        "mine.py": plugin("return np.memmap(HERE / 'k.txt')[0] - ord('0')"),
        "k.txt": "§",
    },
    "a file that it reads and writes back": {
        "mine.py": plugin(
            "k = Path('k.txt').read_text()\nPath('k.txt').write_text(k)\nreturn int(k)"
        ),
        "k.txt": "§",
    },
    "what a forked worker imports and reads": {
        "mine.py": plugin(
            "with multiprocessing.get_context('fork').Pool(1) as pool:\n"
            " return pool.map(work, [0])[0]",
            "import multiprocessing\ndef work(_):\n import h\n return h.K",
        ),
        "h.py": "import numpy\nK = float(numpy.loadtxt('k.txt'))",
        "k.txt": "§",
    },
    "one more file for glob": {
        "mine.py": plugin("return len(glob.glob(f'{HERE}/d*/*.txt'))", "import glob"),
        "data/§.txt": "",
    },
    "one more file for iterdir": {
        "mine.py": plugin("return len(list(Path('data').iterdir()))"),
        "data/§.txt": "",
    },
    "one more file for walk": {
        "mine.py": plugin("return sum(len(found[2]) for found in os.walk('data'))"),
        "data/deep/§.txt": "",
    },
    "one more file in a folder": {
        "mine.py": plugin("return len(list(HERE.glob('data/*.txt')))"),
        "data/§.txt": "",
    },
    "a file that appears": {
        "mine.py": plugin("return 1 + os.path.exists(HERE / '3.txt')"),
        "§.txt": "",
    },
    "a variable read at import": {
        "mine.py": plugin("return int(Settings.k)", "class Settings: k = os.environ['K']"),
        "$K": "§",
    },
    "a variable read while it runs": {"mine.py": plugin("return int(os.getenv('K'))"), "$K": "§"},
    "code that is read and executed": {
        "mine.py": plugin(
            "scope = {}\nexec((HERE / 'h.py').read_text(), scope)\nreturn scope['K']"
        ),
        "h.py": "K = §",
    },
    "a module imported by name while it runs": {
        "mine.py": plugin("return __import__('h' + '1').K"),
        "h1.py": "from h2 import K",
        "h2.py": "K = §",
    },
    "a late import that another plugin made first": {
        "mine.py": plugin("import h\nreturn h.K"),
        "two.py": "import h",
        "h.py": "from pathlib import Path\nK = int(Path('k.txt').read_text())",
        "k.txt": "§",
    },
    "another plugin replaces a function": {
        "mine.py": plugin("return f()", "def f(): return 0"),
        "two.py": "import importlib\nimportlib.import_module('mine').f = lambda: §",
    },
    "another plugin's model that it simulates": {
        "mine.py": plugin("return flown(frame)", _SIMULATING),
        "two.py": "import flocktui\n@flocktui.model('other')\nclass Other(flocktui.Model):\n"
        " def fly(self, *_): return flocktui.Flight([[§, §]], [[0, 0]])",
    },
    "a file that another plugin writes": {
        "mine.py": plugin("return np.loadtxt('k.txt')"),
        "two.py": "import pathlib\npathlib.Path('k.txt').write_text('§')",
    },
    "a folder that it would make if it were missing": {
        "mine.py": plugin("os.makedirs('data', exist_ok=True)\nreturn len(os.listdir('data'))"),
        "data/§.txt": "",
    },
    "another indicator that it calls": {
        "mine.py": plugin("return v(frame)", "@flocktui.indicator\ndef v(frame): return §"),
    },
    "another indicator named as a comprehension's variable": {
        "mine.py": plugin(
            "return sum([v for v in (0, 0)]) + v(frame)", "@flocktui.indicator\ndef v(f): return §"
        ),
    },
    "another indicator that is looked up": {
        "mine.py": plugin(
            "return globals()['v' + '1'](frame)", "@flocktui.indicator\ndef v1(f): return §"
        ),
    },
    "a global named as a comprehension's variable": {
        "mine.py": plugin("return sum([k for k in (0, 0)]) + k", "k = §"),
    },
    "a kernel made by a function": {
        "mine.py": plugin(
            "return times(float(os.environ['K']))(1.0)",
            "import functools\n@functools.cache\n"
            "def times(k): return flocktui.kernel(lambda x: k * x)",
        ),
        "$K": "§",
    },
}

_MODEL = """
import flocktui, numpy
@flocktui.model("user")
class User(flocktui.Model):
    def fly(self, streams, keep_frames):
        x = numpy.zeros((self.birds, self.steps + 1))
        return flocktui.Flight(x, x, results={{"used": {}}})
"""
_CALLS = {
    "configure": "h.w(None)",
    "configure_cfg": "h.w(None)",
    "loop": "f(None)",
    "factory": "flocktui.measure([0], [0]).w.item()",
}


def write(folder, name, number, user, setenv):
    """Returns the study. `user` is "indicator", or "model" to add one whose result uses `w`."""
    files = (AT_IMPORT | MORE)[name]
    for own, text in files.items():
        text += _MODEL.format(_CALLS.get(name, "w(None)")) * ((user, own) == ("model", "mine.py"))
        path, text = folder / own.replace("§", str(number)), text.replace("§", str(number))
        if own.startswith("$"):
            setenv(own[1:], text)
        else:
            path.parent.mkdir(exist_ok=True, parents=True)
            path.write_text(text)
    plugins = [own for own in ("mine.py", "two.py") if own in files]
    model = "user" if user == "model" else "large"
    return f"plugins: {plugins}\nruns: 1\nsteps: 1\nsweeps: {{a: {{model: {model}, birds: 1}}}}"
