"""The time from a key to its paint, in a text of 20,000 words with suggestions."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks.setting import Line, load, own_workspace, running_texts
from tests.support.waiting import eventually

KEYS = "Space Space 1 2 m Space Enter Space ArrowLeft ArrowRight Space Shift+Enter Space z d q"
WATCH = """() => {
    window.times = [];
    addEventListener("keydown", ({ timeStamp: pressed, key }) => {
        if (key === "Shift") return;
        // This listener was added last, so the key has been handled and React has drawn.
        const handled = performance.now();
        requestAnimationFrame(() => {
            const [begun, channel] = [performance.now(), new MessageChannel()];
            channel.port1.onmessage = () => {
                const painted = performance.now();
                times.push([handled - pressed + painted - begun, painted - pressed]);
            };
            channel.port2.postMessage(null);
        });
    });
}"""


def measure() -> Iterator[Line]:
    with own_workspace() as workspace:
        (workspace.assignment,) = load(workspace, "Long", running_texts(1, 20_000), True)
        work = f"projects/{workspace.project}/background"
        eventually(lambda: not workspace.client.get(work)["work"], 600)
        started = time.perf_counter()
        workspace.open()
        yield "Opening the page on 20,000 words", f"{time.perf_counter() - started:.2f} s", ""
        workspace.page.locator(".suggested").first.wait_for()
        workspace.press("ArrowDown " * 200)
        workspace.page.wait_for_timeout(3000)
        workspace.page.evaluate(WATCH)
        for key in KEYS.split() * 30:
            workspace.press(key)
            workspace.page.wait_for_timeout(100)
        work, whole = np.percentile(workspace.page.evaluate("times"), [50, 95], axis=0).T
        yield "Key to paint", f"median {work[0]:.1f} ms, p95 {work[1]:.1f} ms", "16 ms at p95"
        yield (
            "  with the wait for the next frame",
            f"median {whole[0]:.1f} ms, p95 {whole[1]:.1f} ms",
            "",
        )
