from markdown_it import MarkdownIt


def test_approved_notes_are_grouped_by_category(agent, reviewer, command):
    reviewer.note("Use `a < b` and List<T>.\nSecond line.", category="convention")
    reviewer.note("Ports start at 8140.")
    agent.note("Pending.")
    text = agent.client.get(agent.base + "markdown/").text
    assert text == command("print_notes", "fleet")
    assert text == (
        "# Project memory\n\n## Patterns\n\n- Ports start at 8140.\n\n"
        "## Conventions\n\n- Use `a < b` and List\\<T>.\n  Second line.\n"
    )
    assert "Ports start" in reviewer.page("playground/markdown/")


def test_a_note_stays_one_item_of_text(reviewer, command):
    reviewer.note("# One\n## Two\n```\n- three\n1. four\n===\n<!-- end --> ![x](y) `` ` <b>\n> five\n\n    six")
    kinds = {token.type for token in MarkdownIt().parse(command("print_notes", "fleet").split("Patterns")[1])}
    assert kinds == {"bullet_list_open", "list_item_open", "paragraph_open", "inline"} | {
        name + "_close" for name in ["bullet_list", "list_item", "paragraph"]
    }
    assert "<!--" not in MarkdownIt().render(command("print_notes", "fleet"))
