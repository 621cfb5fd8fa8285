import html
import re


def words(site, **query):
    page = site.client.get("/rules/parlour/odds", params=query).text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def test_two_dice(site):
    shown = words(site, what="2d6")
    assert "2 1/36 2.78% 100.00%" in shown and "7 1/6 16.67% 58.33%" in shown and "Mean: 7" in shown


def test_unlikely_outcomes_are_summed_up(site):
    assert "100 less likely outcomes come to 50.00%." in words(site, what="d200")


def test_a_mistake_is_told_without_a_flag(site):
    assert "so it has no columns. Leave the column empty." in words(site, what="2d6", column="gold")


def test_a_slip_is_told_in_a_sentence_beside_ways_to_ask(site):
    shown = words(site, what="3d6 > 10")
    assert "This is dice, and a number is needed here; put roll before the dice How to ask" in shown
    assert "error[" not in shown


def test_each_way_to_ask_gives_odds(site):
    address = "/rules/arena/odds"
    ways = re.findall(r'href="(\?what=[^"]*)"', site.client.get(address).text)
    assert len(ways) == 5
    for way in ways:
        assert '<table class="odds">' in site.client.get(address + html.unescape(way)).text, way
