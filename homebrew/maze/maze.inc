; What the files of the game share. main.s tells the story.

.include "core.inc"
.include "grid.inc"
.include "sound.inc"

FLOORS    = 8
MAX_LIVES = 3

; The ids in levels/*.csv.
.enum Cell
    FLOOR
    WALL
    STAIRS
    GEM
    KEY
    DOOR
    HEART
    LAMP
    EGG
    LAVA
    SPIKES_DOWN         ; 10. Traps that start down and traps that start up take turns.
    SPIKES_RISING
    SPIKES_UP
    ONLY_UP             ; 13
    ONLY_RIGHT
    ONLY_DOWN
    ONLY_LEFT
    PILLAR_DOWN         ; 17
    PILLAR_RISING
    PILLAR_UP
    START               ; 20. These become actors when the level is loaded.
    SLIME_ACROSS
    SLIME_DOWN
    BAT
    TORCH
.endenum

.enum Light
    UNSEEN
    REMEMBERED
    LIT
.endenum

; How a life ends.
.enum Outcome
    PLAYING
    HURT
    ESCAPED
.endenum

; Background palettes.
STONE = 0
GOLD  = 1
FIRE  = 2
DIM   = 3

; Where art.s puts each picture.
HUD_TILES   = $00
NIGHT_TILES = $08
CELL_TILES  = $60
LOGO_TILES  = $C0
NEST_TILES  = $40

VIEW_TOP = 32           ; the first line below the HUD
HERO     = 0            ; among the actors

; main.s
.globalzp floor, lives, keys, outcome, animation
.global score, moves, seconds, total_moves, total_seconds
.global add_score

; levels.s
.globalzp origin_column, origin_row, gems_left
.global level_load, level_name, level_hint, level_par, level_tune
TITLE_LEVEL = FLOORS

; hero.s
.globalzp foot_column, foot_row
.global hero_reset, hero_update

; actors.s
.globalzp actor_count
.global actor_kind, actor_column, actor_row, actor_direction, actor_behind, actor_x, actor_y
.global actor_add, actors_reset, actor_step, actor_glide, actors_patrol, actors_touch_hero

; traps.s
.globalzp trap_count
.global trap_add, traps_update

; fog.s
.globalzp fog_reach, fog_moved
.global fog_clear, fog_dim, fog_update, fog_light_at
SMALL_LIGHT = 6         ; the square of the distance, in cells, at which the dark begins
LARGE_LIGHT = 14

; cells.s
.global cells_draw_rows, cells_draw_changes

; figures.s
.globalzp hero_pose
.global figures_draw, hero_draw, sparkle_start, sparkle_stop
.enum Pose
    WALKING
    HURT
    CHEERING
.endenum

; view.s
.globalzp camera, view_shift, shake
.global view_split, view_join, view_update, view_draw_marker

; hud.s
.global hud_init, hud_draw, hud_update, hud_say, hud_labels

; screens.s
.global title_screen, floor_card, game_over_screen, ending_screen

; art.s
.global colours_set_stone, colours_flicker, colours_set_logo, night_colours
.global logo_map, night_map

; music.s
.global title_tune, cellar_tune, dark_tune, ending_tune, escape_jingle, game_over_jingle
.global step_effect, bump_effect, gem_effect, key_effect, door_effect, gift_effect
.global hurt_effect, trap_effect, tally_effect, pause_effect

; Plays an effect. Destroys A, X, Y.
.macro effect name
    ldax #name
    jsr sound_play_effect
.endmacro

.macro tune name
    ldax #name
    jsr sound_play_tune
.endmacro

; Adds 1 to a word, which stays at 65,535.
.macro count_up word
    .local counted
    inc word
    bne counted
    inc word + 1
    bne counted
    dec word
    dec word + 1
counted:
.endmacro
