; What the parts of Moon Hop share.

.include "core.inc"
.include "collision.inc"
.include "motion.inc"
.include "overlap.inc"
.include "sound.inc"
.include "sparks.inc"

; Scenes: the screens, then the two that are drawn like them.
SCREENS      = 6
SCENE_TITLE  = 6
SCENE_ENDING = 7

; Cells, as in levels/metatiles.csv. Ice and the earth after it are solid.
CELL_MOON   = 17            ; four quarters
CELL_SPIKES = 21
CELL_WATER  = 22
CELL_ICE    = 23

; Kinds of thing, as in levels/things.csv.
KIND_NONE     = 0
KIND_RABBIT   = 1
KIND_CARROT   = 2
KIND_BEETLE   = 3
KIND_SNOWBALL = 4

RABBIT_WIDTH  = 12
RABBIT_HEIGHT = 14

; What rabbit_update has to tell.
.enum Outcome
    PLAYING
    LEFT_SCREEN
    REACHED_MOON
.endenum

; Background tiles.
TILE_CARROT_ICON = $04
TILE_CLOCK       = $05
TILE_LOGO        = $C0

; Sprite tiles.
TILE_RABBIT   = $00
TILE_CARROT   = $20
TILE_BEETLE   = $24
TILE_SNOWBALL = $2C
TILE_PUFF     = $34
TILE_SPARKLE  = $38

; Sprite palettes.
FUR    = 0
CARROT = 1
SHELL  = 2
SNOW   = 3

; main.s
.globalzp ticks, carrots, tumbles

; screens.s
.global screen_load, screen_draw_name
.globalzp scene

; physics.s
.global on_grass, on_ice, in_air, beetle_physics, snowball_physics

; rabbit.s
.global rabbit_place, rabbit_update, rabbit_bounce, rabbit_hurt, rabbit_draw, rabbit_draw_cheering
.globalzp rabbit, dazed

; things.s
.global things_load, things_update, things_draw

; music.s
.global tune_day, tune_night, tune_ending
.global effect_jump, effect_land, effect_carrot, effect_stomp, effect_hurt, effect_moon
