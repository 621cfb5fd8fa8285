"""The enemies of Planeswalker, in the order of its table."""

ENEMIES = [
    "Zombieland",
    "Goblin Assault",
    "Enchanted Forest",
    "Kithkin Soldiers",
    "Blue Steel",
    "Eldrazi Awakening",
    "Defenders of Zendikar",
    "Izzet Magocracy",
    "Orzhov Haunting",
    "Phyrexia Reborn",
]
