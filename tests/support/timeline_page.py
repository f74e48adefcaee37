"""What the tests of the report's timeline and of the live one share."""

HOLD = """
faults:
  - {name: slow, match: elbv2.Create*, object: held*, times: always, hold: {until: {signal: go}}}
"""


def selected_seq(browser):
    """The list and the details must agree on it."""
    seq = browser.text(".row[aria-selected=true] .seq")
    assert browser.text("#details summary") == f"Journal line {seq}"
    return int(seq)


def listed_calls(browser):
    return browser.texts(".row .operation")


def address(browser):
    return browser.evaluate("location.hash")


def fact(browser, name):
    return browser.text(f"#details dd[data-key='{name}']")


def remarks(browser, label):
    return browser.texts(f"#story li[data-key^='{label} '] > div")


def search(browser, text):
    browser.press("Escape")
    browser.click("#search")
    browser.type(text)
