"""The front end's modules, run under Node."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from senet._web import assets, sources

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")

SOURCES = Path(sources.__file__).with_name("src")
_WITHOUT_A_PAGE = ["board/scene.js", "hosts/address.js"]
_MODULES = [*sorted(SOURCES.glob("engine/*.js")), *(SOURCES / name for name in _WITHOUT_A_PAGE)]


def in_node(function, cases, **shared):
    """What a JavaScript function gives for each case; for a Refusal, {"refused": its words}.

    The function sees every export of the modules that need no page, and `shared`.
    """
    program = f"""
        import {{ readFileSync }} from "node:fs";
        globalThis.crypto ??= (await import("node:crypto")).webcrypto; // before Node 19
        for (const address of {json.dumps([path.as_uri() for path in _MODULES])}) {{
          Object.assign(globalThis, await import(address));
        }}
        const {{ packed, cases, shared }} = JSON.parse(readFileSync(0, "utf8"));
        await startEngine(packed);
        const answers = [];
        for (const each of cases) {{
          try {{
            answers.push(await ({function})(each));
          }} catch (error) {{
            if (!(error instanceof Refusal)) throw error;
            answers.push({{ refused: error.message }});
          }}
        }}
        console.log(JSON.stringify(answers));
    """
    given = json.dumps({"packed": assets.for_app(), "cases": list(cases), "shared": shared})
    command = ["node", "--input-type=module", "--eval", program]
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads(done.stdout)
