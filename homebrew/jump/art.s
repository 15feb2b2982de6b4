; The tiles, in the order that game.inc and levels/metatiles.csv count on.

.include "game.inc"

.segment "BG_LOW"
    .incbin "small.chr"

.segment "FONT"
    .incbin "font.chr"

.segment "BG"
    .incbin "land.chr"
    .assert * = TILE_LOGO * 16, lderror, "the logo has moved"
    .incbin "logo.chr"

.segment "SPRITES"
    .incbin "actors.chr"
    .assert * = $1000 + TILE_PUFF * 16, lderror, "the sparks have moved"
    .incbin "sparks.chr"
