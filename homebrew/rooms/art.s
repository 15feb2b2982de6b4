; The tiles, in the order that game.inc and levels/metatiles.csv count on.

.include "game.inc"

.macro tiles_at tile, file
    .assert * & $0FFF = (tile) * 16, lderror, .concat(file, " has moved")
    .incbin file
.endmacro

.segment "BG_LOW"
    .incbin "icons.chr"

.segment "FONT"
    .incbin "font.chr"

.segment "BG"
    .incbin "cave.chr"
    tiles_at TILE_LOGO, "logo.chr"

.segment "SPRITES"
    tiles_at TILE_MOLE, "actors.chr"
    tiles_at TILE_BOULDER, "boulder.chr"
    tiles_at TILE_HELMET, "helmet.chr"
    tiles_at TILE_DEBRIS, "sparks.chr"
    tiles_at TILE_HEART, "heart.chr"
