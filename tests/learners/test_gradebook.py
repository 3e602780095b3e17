import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from learners.models import Attempt, Learner

CLEAN = "learner,concept,correct,date\nInês,Fractions,1,2026-03-31\nTeo,Fractions,0,2026-03-02\n"
EXPECTED = [("Teo", "Fractions", False, "2026-03-02"), ("Inês", "Fractions", True, "2026-03-31")]


@pytest.fixture
def run(project, command, tmp_path):
    def import_file(content, *options):
        (tmp_path / "marks.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return command("import_attempts", tmp_path / "marks.csv", "--project", "fleet", *options)

    return import_file


def stored():
    return [
        (row.learner.key, row.concept.key, row.correct, f"{row.at:%Y-%m-%d}") for row in Attempt.objects.order_by("id")
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").encode("cp1252"),
        "sep=;\nYear 7, spring term;;;\n;;;\n Student Name ;SKILL;Result;Date\nInês;Fractions;Yes;31.03.2026\n\nTeo;fractions;NO;02.03.2026\n;;;\n",
        'Pupil,Topic,Score,When,Notes\n"Inês",Fractions,5/5,3/31/26,"good,\nquick"\nTeo,Fractions,0%,3/2/26\nTeo,Ratio,absent,\n',
        'Name,Date,Fractions,Total\nInês,31 March 2026,✓,1\nTeo,46083,"0,0",0\nAverage,,0.5,0.5\n',
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(run, content):
    run(content)
    assert stored() == EXPECTED
    assert "Recorded 0; 2 were there already" in run(CLEAN)


def test_a_dry_run_lists_what_it_would_create(run, agent):
    agent.post("learners/", {"learner": "u-7", "name": "TEO"})
    output = run(CLEAN, "--dry-run")
    assert "New learners: Inês\nNew concepts: Fractions" in output
    assert (stored(), Learner.objects.count()) == ([], 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            CLEAN + "Ana,Ratio,maybe,2026-03-01\n,Ratio,1,2026-03-01\n",
            r"Row 4: 'maybe' is not a mark.*\nRow 5: The learner is missing",
        ),
        (
            "learner,concept,correct,date\nAna,Ratio,1,01/02/2026\n",
            "Row 2: '01/02/2026' could have the day or the month first",
        ),
        (CLEAN + "Ana,Ratio,1,March 3\n", "Row 4: 'March 3' is not a full date"),
        (CLEAN + "Ana,Ratio,0.5,\n", "Row 4: '0.5' is a partial mark"),
        (CLEAN + "Ana,Ratio,7,\n", "Row 4: '7' is more than full marks"),
        (CLEAN + "Silva, Ana,Ratio,1,2026-03-01\n", "Row 4 has more cells"),
        (CLEAN + '"Ana,Ratio,1\n', "cannot be read"),
        ("learner,correct\nAna,1\n", "needs a column called Concept"),
        ("a,b\n1,2\n", "No header row"),
        (b"PK\x03\x04\x00\x00\x81", "not a text file"),
    ],
)
def test_what_cannot_be_read_is_named_and_nothing_is_written(run, content, cause):
    with pytest.raises(CommandError, match=cause):
        run(content)
    assert not Learner.objects.exists()


def test_options_settle_what_is_ambiguous(run, agent):
    sheet = "First name,Surname,Class,Skill,Points,Out of,Date\nAna,Silva,7b,Ratio,3,5,01/02/2026\n"
    run(sheet, "--day-first", "--pass-mark", 60)
    assert stored() == [("Ana Silva", "Ratio", True, "2026-02-01")]
    assert agent.list("learners/")[0]["groups"] == ["7b"]


def test_a_teacher_previews_and_imports_in_the_browser(reviewer):
    def upload(**button):
        return reviewer.send("learners/gradebook/", {"file": SimpleUploadedFile("a.csv", CLEAN.encode()), **button})

    assert "Inês, Teo" in upload() and stored() == []
    assert "Recorded 2 answers" in upload(**{"import": ""}) and stored() == EXPECTED
