"""A page's form, kept as a browser's tab keeps it, to be sent now or after things have changed."""

from html.parser import HTMLParser
from urllib.parse import urljoin


class _Forms(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.form, self.select, self.area = [], None, None, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name, value = attributes.get("name"), attributes.get("value") or ""
        if tag == "form":
            self.forms.append(form := {"action": attributes.get("action", ""), "values": {}, "offered": []})
            self.form = form
        elif self.form is None or "form" in attributes:
            return
        elif tag == "option" and self.select:
            if "selected" in attributes or self.select not in self.form["values"]:
                self.form["values"][self.select] = [value]
        elif name:
            self.form["offered"].append((name, value))
            if tag == "select":
                self.select = name
            elif tag == "textarea":
                self.area, self.form["values"][name] = name, [""]
            elif tag == "input" and attributes.get("type") == "checkbox":
                if "checked" in attributes:
                    self.form["values"].setdefault(name, []).append(value or "on")
            elif tag == "input" and attributes.get("type") != "submit":
                self.form["values"].setdefault(name, []).append(value)

    def handle_data(self, data):
        if self.area:
            self.form["values"][self.area] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        self.select = None if tag == "select" else self.select
        self.area = None
        self.form = None if tag == "form" else self.form


class Tab:
    def __init__(self, browser, response):
        self.browser, self.text = browser, response.text
        self.address = response.get("HX-Replace-Url") or response.wsgi_request.get_full_path()

    def __contains__(self, text):
        return text in self.text

    def form(self, mark):
        """The first form with a control of that name, or with the mark in its address."""
        forms = _Forms(self.text).forms
        found = [form for form in forms if mark in dict(form["offered"]) or mark in form["action"]]
        assert found, f"{self.address} has no form with {mark}"
        return found[0]

    def value(self, name):
        return self.form(name)["values"].get(name, [None])[0]

    def offered(self, name):
        return [value for each, value in self.form(name)["offered"] if each == name]

    def send(self, mark, typed=None, expect=200):
        """Send a form with what it held and what is typed over that. None unticks a box."""
        form = self.form(mark)
        values = {name: value for name, value in (form["values"] | (typed or {})).items() if value is not None}
        headers = {"Referer": f"http://testserver{self.address}"}
        response = self.browser.post(urljoin(self.address, form["action"]), values, follow=True, headers=headers)
        assert expect is None or response.status_code == expect, (response.status_code, response.text[:3000])
        return Tab(self.browser, response)
