"""Time the widget's answer to a click, in JupyterLab and Chromium.

PYTHONPATH=tests python docs/scripts/click_time.py
"""

import statistics
import tempfile
from pathlib import Path

from support.browser import chromium, jupyter_lab, until

# From the click until the kernel's answer is in the page, and the next frame is drawn.
CLICKS = """
const root = arguments[0], times = [];
const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
while (times.length < 20) {
  const house = root.querySelector(".glow")?.dataset.from;
  const answer = new Promise((done) =>
    new MutationObserver(done).observe(root, { attributeFilter: ["data-serial"] }));
  const began = performance.now();
  root.querySelector(house ? `[data-area="${house}"]` : "[data-do=primary]").click();
  await answer.then(frame);
  times.push(performance.now() - began);
  await new Promise((done) => setTimeout(done, 800)); // a quick player
}
return times;
"""
FIND = "return document.querySelector('.senet-board')?.shadowRoot.querySelector('.senet')"

with (
    tempfile.TemporaryDirectory() as folder,
    chromium(folder) as driver,
    jupyter_lab(driver, Path(folder)) as lab,
):
    lab.run("import senet\nsenet.widget.Board(None, seed=1)")
    driver.set_script_timeout(120)
    times = driver.execute_script(CLICKS, until(lambda: driver.execute_script(FIND)))
print(f"{len(times)} clicks: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")
