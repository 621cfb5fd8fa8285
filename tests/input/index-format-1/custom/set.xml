<cockatrice_carddatabase version="4"><cards>
<card><name>Night Porter</name><set rarity="rare">INN</set><related attach="attach">Hall Horror</related>
<prop><manacost>1B</manacost><cmc>2</cmc><type>Creature - Human</type><pt>1/1</pt></prop><text>Menace
---
(Back): Hall Horror</text></card>
<card><name>Hall Horror</name><set rarity="rare">INN</set>
<prop><colors>R</colors><cmc>2</cmc><type>Creature - Horror</type><pt>4/4</pt></prop><text>Trample
---
(Front): Night Porter</text></card>
<card><name>Late Supper</name><set rarity="common">INN</set>
<prop><manacost>G</manacost><type>Instant</type><format-vintage>legal</format-vintage></prop></card>
</cards></cockatrice_carddatabase>
