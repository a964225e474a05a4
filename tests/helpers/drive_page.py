"""usage: drive_page.py views|large|timeline PAGE TOTAL. Uses the report as a reader would."""

import sys

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

options = webdriver.ChromeOptions()
for flag in ["--headless", "--no-sandbox", "--window-size=1300,900", "--disable-dev-shm-usage"]:
    options.add_argument(flag)
options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
browser = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)


def find(selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def names(table):
    return [button.text for button in browser.find_elements(By.CSS_SELECTOR, f"{table} button")]


def press(*keys):
    ActionChains(browser).send_keys(*keys).perform()


def check_views():
    awkward = "</script><img src=x>"
    assert names("#rows")[:2] == ["heavy", awkward]
    assert not browser.find_elements(By.TAG_NAME, "img")
    assert "stacks are complete" in find("#trust").text
    assert find("#name").text == "heavy" and "the hot line" in find("#lines").text

    find("#callers button").click()
    assert find("#name").text == "burn" and names("#callees")[:2] == ["heavy", awkward]
    assert "burn" in find("#rows [aria-current]").text

    find("[data-key=name] button").click()
    assert names("#rows") == sorted(names("#rows"))
    press("/", "heav")
    assert names("#rows") == ["heavy"] and 65 < float(find("#matches").text.split()[1][:-1]) < 85

    find("#flame").send_keys(Keys.DOWN * 30)
    press(Keys.ESCAPE, Keys.DOWN, Keys.DOWN, Keys.ENTER)
    assert find("#name").text == "_start" and find("#reset").is_enabled()
    press(Keys.ESCAPE)
    assert not find("#reset").is_enabled()

    find("#invert").send_keys(Keys.ENTER)
    flame = find("#flame")
    ActionChains(browser).move_to_element_with_offset(flame, 0, 27 - flame.size["height"] // 2).click().perform()
    assert find("#status").text.endswith(" heavy") and find("#reset").is_enabled()

    before = find("body").value_of_css_property("background-color")
    find("#theme").click()
    assert find("body").value_of_css_property("background-color") != before


def check_timeline():
    strip = find("#strip")
    width = strip.size["width"]
    whole = find("#facts dd").text
    assert {"first", "second"} <= set(names("#rows"))
    drag = ActionChains(browser).move_to_element_with_offset(strip, width // 2 - 2, 0).click_and_hold()
    drag.move_by_offset(-width // 4, 0).release().perform()
    assert names("#rows")[0] == "second" and "first" not in names("#rows")
    assert find("#name").text == "second" and "the hot line" in find("#lines").text
    assert find("#facts dd").text != whole and find("#facts dd").text in find("#status").text

    strip.send_keys(Keys.ESCAPE, Keys.RIGHT)
    assert names("#rows")[0] == "first" and "second" not in names("#rows")
    find("#all-time").click()
    assert find("#facts dd").text == whole


def check_large():
    assert len(names("#rows")) == 200
    find("#invert").click()
    find("#flame").send_keys(Keys.DOWN, Keys.DOWN, Keys.ENTER)
    press("/", "function_12")
    assert all("function_12" in name for name in names("#rows")[:5])
    assert browser.execute_script("return document.querySelectorAll('*').length") < 10000


try:
    browser.get("file://" + sys.argv[2])
    assert f"{int(sys.argv[3]):,}" in find("#facts").text
    globals()["check_" + sys.argv[1]]()
    assert not browser.execute_script("return performance.getEntriesByType('resource')")
    assert not browser.get_log("browser"), browser.get_log("browser")
finally:
    browser.quit()
