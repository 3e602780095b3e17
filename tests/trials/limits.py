"""The worst inputs within the limits, and some past them, with a cap on the worker's memory and time."""

import resource

from memory_site.client.documents import knitr
from memory_site.lib import limits
from tests.benchmarks.measure import Site, report, seconds

MAX_BYTES, MAX_SECONDS = 2 * 2**30, 10
UNITS = ["a", "a\n", " ", "`", "[", "> ", "*a ", "'", '"\\', "(", "a=", "a.", "Error: ", "eyJa.", "://a:", "\u200b"]
UNITS += ["| a ", "-----BEGIN PRIVATE KEY-----", "password=", "```{r ,", "```{r}\n", "/a"]


def run(options):
    with Site(options.folder / "home") as site:
        [keys] = site.start().keys("p")
        (owner, agent), browser = (site.api("p", key) for key in keys), site.browser()
        owner.post("fixes/", {"error": "KeyError: 'a'", "original_code": "", "fixed_code": "b"})
        for pid in site.workers():
            resource.prlimit(pid, resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
        worst = {}

        def attempt(name, work, unit=""):
            worst[name] = max(worst.get(name, (0, "")), (seconds(work), unit))

        for unit in UNITS:
            for size in (20_000, limits.MAX_TEXT_LENGTH):
                text = (unit * size)[: size - 2] + "x"
                chunk = {"key": f"{size}{unit.encode().hex()}", "file_path": "a.Rmd", "prompt": "p", "response": text}
                pk = agent.post("chunks/", chunk | {"response": "y" + text[::-1]})["id"]
                attempt("Redact and store", lambda chunk=chunk: agent.post("chunks/", chunk), unit)
                attempt("Diff, highlight and render", lambda pk=pk: browser.get("/p/p/queue/", chunk=pk), unit)
                attempt("Match an error", lambda text=text: agent.post("fixes/match/", {"error": text}), unit)
                attempt("Parse a document", lambda text=text: knitr.find(text), unit)
        deep = []
        for _ in range(500):
            deep = [deep]
        for body in [{"key": "k", "artifact": deep}, [{"key": "k"}] * 1001, {"key": "k", "prompt": "a" * 2_000_000}]:
            attempt("Refuse what is past a limit", lambda body=body: refused(agent, body))
        attempt("Refuse what is past a limit", lambda: refused_by_its_length(site.api("p", keys[1])))
        while owner.request("GET", "")[0] != 429:
            pass
        attempt("Refuse what is past a limit", lambda: owner.request("GET", ""))
        for name, (took, unit) in worst.items():
            report(f"{name}, worst case {unit!r}", took * 1000, unit="ms", target=f"{MAX_SECONDS} s")
        report("Peak memory", site.peak_megabytes(), unit="MB", target="2 GiB")
        assert max(worst.values())[0] < MAX_SECONDS


def refused(agent, body):
    assert agent.request("POST", "chunks/", body)[0] == 400


def refused_by_its_length(agent):
    agent.headers["Content-Length"] = str(limits.MAX_BODY_BYTES + 1)
    assert agent.request("POST", "chunks/")[0] == 413
