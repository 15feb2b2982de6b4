; EGGS: what the game's files share.

.include "core.inc"
.include "eggs.inc"
.include "sound.inc"

; A cell's high nybble. The toolkit's `eggs` module has the same numbers.
TERRAIN    = $F0
GRASS      = $00
FLOWERS    = $10
WATER      = $20            ; eggs cross it, the hen does not
LILY_PAD   = $30
NEST       = $40
SHELL      = $50            ; a nest whose egg has hatched
START      = $60
BRICKS     = $80
RED_WALL   = $90
BLUE_WALL  = $A0
HEDGE      = $B0            ; too soft to crack an egg
VOID       = $F0

; An egg's type.
COLOUR     = $0C
WHITE_EGG  = $04
RED_EGG    = $08
BLUE_EGG   = $0C
CRACKS     = $03            ; with both bits set, it hatches when it is home

CELLS      = 240
ROOMS      = 10
MOST_EGGS  = 16             ; that the HUD can show
CARD_WIDTH = 24             ; characters in each line of a room's text

; Metatiles of levels/things.csv.
THING_PANEL  = 27           ; 16, by neighbours
THING_LABELS = 43

; Blocks of art/sprites.16.png.
BLOCK_EGGS   = 0            ; by type, from WHITE_EGG
BLOCK_HEN    = 12           ; by pose
BLOCK_TRIM   = 22           ; her beak, feet and shading, by pose
BLOCK_CHICK  = 32           ; standing, flapping
BLOCK_STAR   = 34
BLOCK_NO_STAR = 35
BLOCK_BITS   = 36
POSE_FRONT   = 3
POSE_CHEER   = 9

.define CELL(column, row) (row) * 16 + (column)

; art.s
.global block_draw, ground_metatiles, thing_metatiles, logo_map, day, morning, night
.globalzp LOGO_TILE
; rooms.s
.global room_cells_low, room_cells_high, room_text_low, room_text_high
.global room_palette_low, room_palette_high, room_pars, title_cells, ending_cells
; field.s
.global field_load, field_draw, field_animate, cell_draw, cell_to_sprite, panel_draw
; chain.s
.global chain_push, chain_update, chain_draw
.globalzp eggs_left, struck_cell, struck_byte
; hen.s
.global hen_place, hen_update, hen_push, hen_draw, hen_draw_pose
.globalzp hen_cell, hen_facing, hen_stride
; effects.s
.global effects_clear, effects_draw, effect_spark, effect_hatch
; hud.s
.global hud_draw, hud_update, two_digits
; play.s
.global play_room, play_loop, scene_draw
.globalzp pushes, egg_count
; screens.s
.global title_screen, card_screen, result_screen, ending_screen
; main.s
.global reveal, next_frame, room_stars
.globalzp room
; music.s
.global title_tune, garden_tune, night_tune, cleared_jingle, ending_tune
.global push_sound, pass_sound, crack_sound, rustle_sound, hatch_sound
.global undo_sound, select_sound, star_sound

.macro play_effect score
    ldax #score
    jsr sound_play_effect
.endmacro

.macro play_tune score
    ldax #score
    jsr sound_play_tune
.endmacro
