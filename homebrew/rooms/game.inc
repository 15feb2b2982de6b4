; What the parts of Mole Mine share.

.include "core.inc"
.include "collision.inc"
.include "motion.inc"
.include "overlap.inc"
.include "sound.inc"
.include "sparks.inc"

; Scenes: the caves, then the two screens that are drawn like them.
CAVES        = 4
SCENE_TITLE  = 4
SCENE_ENDING = 5

; Cells, as in levels/metatiles.csv. All after CELL_GEM are solid.
CELL_FLOOR   = 0
CELL_RUBBLE  = 3
CELL_GEM     = 6
CELL_CLAY    = 7
CELL_CRYSTAL = 8
CELL_CRATE   = 9

; Kinds of actor, as in levels/actors.csv.
KIND_NONE = 0
KIND_BAT  = 1
KIND_MOLE = 5

MOLE_SIZE  = 14
MAX_HEARTS = 5
STRIKE_FRAME = 9            ; of `swing`, which counts down: the pick is down from here on

; Background tiles.
TILE_GEM    = $01
TILE_NO_GEM = $02
TILE_LOGO   = $A0

; Sprite tiles.
TILE_MOLE    = $00          ; two steps each of down, up and sideways, then cheering
TILE_PICK    = $1C          ; raised, struck sideways, struck down
TILE_BAT     = $28
TILE_CART    = $30
TILE_BOULDER = $38          ; four turns of 16 tiles
TILE_HELMET  = $78          ; down, up, sideways
TILE_DEBRIS  = $7E
TILE_SPARKLE = $82
TILE_HEART   = $86

; Sprite palettes.
FUR     = 0
BRASS   = 1
STONE   = 2
CRIMSON = 3

; main.s
.globalzp ticks, shake

; cave.s
.global cave_forget_all, cave_load, cave_change_cell, cave_draw_status, cave_draw_glint
.globalzp scene, gems_left, caves_cleared

; mole.s
.global mole_place, mole_update, mole_hurt, mole_draw, mole_draw_cheering, mole_draw_hearts
.global pick
.globalzp mole, hearts, swing

; foes.s
.global foes_load, foes_move, foes_meet_mole, foes_draw

; music.s
.global tune_title, tune_mine, tune_ending, tune_lost
.global effect_swing, effect_smash, effect_gem, effect_dash, effect_hurt, effect_bat
.global effect_heart, effect_cleared, effect_lift
