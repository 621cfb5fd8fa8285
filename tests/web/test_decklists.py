"""A decklist that is pasted at the table."""


def test_a_blank_line_that_sets_cards_aside_is_warned_of(site):
    game = site.game("magic")
    game.do("answer", answer="Modelled")
    game.do("answer", answer="nothing")
    game.do("answer", answer="36 Grizzly Bears\r\n\r\n24 Forest")
    assert "The 24 cards after the blank line were read as the sideboard" in game.words()
