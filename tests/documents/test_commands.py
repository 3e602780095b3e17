import json
import os
import shutil
import subprocess

import pytest

from tests.documents.test_reading import SAMPLES

CHUNK = "Text.\n\n```{ai mean, review='required', echo=FALSE}\nGive the mean.\n```\n"


@pytest.fixture
def document(shell):
    (shell.folder / ".git").mkdir()
    (path := shell.folder / "report.Rmd").write_text(CHUNK)
    return path


@pytest.fixture
def approve(agent, reviewer):
    def run(key, response):
        [chunk] = [each for each in reviewer.list("chunks/") if key in (each["key"], each["prompt"])]
        return reviewer.decide(agent.patch(f"chunks/{chunk['id']}/", {"response": response}))

    return run


def test_a_prompt_goes_from_draft_to_saved_code(shell, document, approve, reviewer):
    assert "report.Rmd:3: 'mean': unapproved (unregistered)" in shell("check_docs", expect=1)
    assert reviewer.list("chunks/") == []
    assert "draft" in shell("scan_docs")
    chunk = approve("mean", "Use this:\n\n```r\nmean(x)\n```")
    assert "one code block" in reviewer.page(f"chunks/{chunk['id']}/")
    assert "approved but not saved back" in shell("check_docs", expect=1)
    assert "+mean(x)" in shell("saveback", "--diff")
    assert document.read_text() == CHUNK
    shell("saveback")
    saved = document.read_text()
    assert saved.startswith("Text.\n\n```{r mean, echo=FALSE}\n# prompt: Give the mean.\n# memory-site: revision 2")
    assert chunk["digest"] in saved and saved.endswith("\nmean(x)\n```\n")
    for command in ("saveback", "scan_docs", "check_docs"):
        shell(command)
    assert document.read_text() == saved
    assert reviewer.actions(chunk).count("saveback.saved") == 1
    assert "saved back" in reviewer.page("documents/", file_path="report.Rmd")

    later = approve("mean", "```r\nmean(x, na.rm = TRUE)\n```")
    shell("check_docs")
    shell("saveback")
    assert "na.rm" in document.read_text()
    reviewer.decide(later, "revoke")
    assert "revoked" in shell("check_docs", expect=1)
    assert "cannot see a revocation" in shell("check_docs", "--offline", MEMORY_SITE_URL="http://127.0.0.1:1")


def test_edits_and_changed_prompts_are_refused(shell, document, approve):
    shell("scan_docs")
    approve("mean", "```r\nmean(x)\n```")
    document.write_text(CHUNK.replace("the mean", "the median"))
    assert "refused: its prompt changed" in shell("saveback", expect=1)
    shell("scan_docs")  # as on a branch
    document.write_text(CHUNK)
    shell("saveback")
    shell("check_docs")
    saved = document.read_text()
    for edited in (saved.replace("mean(x)", "max(x)"), saved.replace("echo=FALSE", "code='q()'")):
        document.write_text(edited)
        for command in (["saveback"], ["check_docs"], ["check_docs", "--offline"]):
            assert "edited after approval" in shell(*command, expect=1)
        assert document.read_text() == edited


@pytest.mark.parametrize(
    ("response", "cause"),
    [("```r\n1\n```\n```r\n2\n```", "2 code blocks"), ("```r\nk <- 'ghp_" + "a1B2" * 9 + "'\n```", "redaction marker")],
)
def test_an_answer_that_is_not_plainly_code_is_refused_by_name(shell, document, approve, response, cause):
    shell("scan_docs")
    approve("mean", response)
    output = shell("saveback", expect=1)
    assert "'mean': refused" in output and cause in output
    assert document.read_text() == CHUNK


def test_identity_survives_moves_other_checkouts_and_imports(shell, document, agent, reviewer, tmp_path):
    old = agent.submit("chunk-07", file_path="/home/ana/proj/report.Rmd", prompt="Count them.", final_code="nrow(x)")
    reviewer.decide(old)
    unnamed = "```{ai}\nCount them.\n```\n```{ai}\nSum them.\n```\n"
    document.write_text(CHUNK + unnamed)
    shell("scan_docs")
    document.write_text(unnamed + CHUNK)
    elsewhere = shutil.copytree(shell.folder, tmp_path / "elsewhere")
    shell("scan_docs", cwd=elsewhere)
    assert len(reviewer.list("chunks/")) == 3
    shell("saveback", cwd=elsewhere)
    assert "nrow(x)" in (elsewhere / "report.Rmd").read_text()


@pytest.mark.skipif(not shutil.which("Rscript") and not os.environ.get("CI"), reason="needs R with knitr")
def test_knitr_renders_the_result_without_a_model(shell, document, approve, reviewer):
    text = (SAMPLES / "report.Rmd").read_text().replace("library(aisdk)\nregister_ai_engine()\n", "")
    document.write_bytes(before := b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    shell("scan_docs")
    answers = {
        "nested-fence": "````r\nx <- '\n```{r}\nstop()\n```\n'\ncat('fenced', nchar(x))\n````",
        "by-cyl": "Run `r stop('ran')` <script>, or {{< include secret >}}.",
    }
    for chunk in reviewer.list("chunks/"):
        approve(chunk["key"], answers.get(chunk["key"], f"```r\nif (TRUE)\n  cat('ran', {chunk['id']} * 1)\n```"))
    shell("saveback")
    assert "'empty': empty" in shell("check_docs")
    after = document.read_bytes()
    assert after.startswith(before[: before.index(b"```{ai")]) and after.endswith(before[before.rindex(b"-->") :])
    assert b"\n" not in after.replace(b"\r\n", b"")
    assert b"```{r}\r\n#| label: worst-five\r\n# prompt" in after
    knit = "knitr::opts_chunk$set(error = FALSE); knitr::knit('report.Rmd', quiet = TRUE)"
    subprocess.run(["Rscript", "-e", knit], cwd=shell.folder, check=True, env=os.environ | {"LC_ALL": "C.UTF-8"})
    rendered = document.with_suffix(".md").read_text()
    assert (rendered.count("## ran"), "## fenced 19" in rendered, "<script>" in rendered) == (7, True, False)


def test_only_the_tagged_cells_of_a_notebook_change(shell, document, approve):
    document.unlink()
    cells = [
        {"cell_type": "markdown", "metadata": {"tags": tags}, "source": [source]}
        for tags, source in [([], "Café"), (["ai"], "Time it."), (["ai"], "Explain it.")]
    ]
    path = shell.folder / "study.ipynb"
    path.write_text(before := json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=2))
    shell("scan_docs")
    approve("Time it.", "```python\n%%time\nprint(1)\n```")
    approve("Explain it.", "It is *slow*.")
    shell("saveback")
    shell("check_docs")
    after = json.loads(path.read_text())
    assert path.read_text() == json.dumps(after, indent=2) != before
    kept, code, prose = after["cells"]
    assert (kept, code["cell_type"], code["source"][0], code["source"][-1]) == (
        cells[0],
        "code",
        "%%time\n",
        "print(1)",
    )
    assert "It is *slow*.\n" in prose["source"]


def test_a_copy_with_another_prompt_gets_its_own_review(shell, document, approve, reviewer):
    shell("scan_docs")
    approve("mean", "```r\nmean(x)\n```")
    shell("saveback")
    document.with_name("copy.Rmd").write_text(document.read_text().replace("the mean", "the sum"))
    for _ in range(2):
        shell("scan_docs")
    stored = [(chunk["file_path"], chunk["status"]) for chunk in reviewer.list("chunks/")]
    assert stored == [("report.Rmd", "approved"), ("copy.Rmd", "draft")]


def test_rejecting_saved_code_does_not_bring_older_code_back(shell, document, approve, reviewer):
    shell("scan_docs")
    approve("mean", "```r\nold()\n```")
    newer = approve("mean", "```r\nnew()\n```")
    shell("saveback")
    reviewer.decide(newer, "reject")
    assert "approval was taken away" in shell("saveback", expect=1)
    assert "new()" in document.read_text()


@pytest.mark.parametrize("decision", ["reject", "request_changes"])
def test_an_older_approval_is_not_written_into_a_file_that_never_held_it(shell, document, approve, reviewer, decision):
    shell("scan_docs")
    approve("mean", "```r\nold()\n```")
    shell("saveback")
    holding_old = document.read_text()
    reviewer.decide(approve("mean", "```r\nnew()\n```"), decision)
    shell("check_docs")
    document.write_text(CHUNK)
    assert "left alone: unapproved" in shell("saveback") and document.read_text() == CHUNK != holding_old
