; The floors, and loading one: unpack its map, and turn its markers into actors and traps.

.include "maze.inc"
.include "rle.inc"

.struct Level
    map    .addr
    width  .byte
    height .byte
    light  .byte        ; 0 for no fog
    par    .byte        ; seconds
    stone  .byte 3      ; colours: floor, wall, highlight
    name   .addr
    hint   .addr
.endstruct

.zeropage
origin_column: .res 1   ; where the grid lies in the nametable, in cells
origin_row:    .res 1
gems_left:     .res 1
level:         .res 1   ; offset into `levels`

.bss
cells: .res GRID_MAX_WIDTH * GRID_MAX_HEIGHT

.code

; In: X = floor, or TITLE_LEVEL.
.proc level_load
    lda #<-.sizeof(Level)
:   clc
    adc #.sizeof(Level)
    dex
    bpl :-
    sta level
    tay

    lda levels + Level::width,y
    sta grid_width
    lda #GRID_MAX_WIDTH
    sec
    sbc grid_width
    lsr a
    sta origin_column
    lda levels + Level::height,y
    sta grid_height
    lda #GRID_MAX_HEIGHT
    sec
    sbc grid_height
    lsr a
    sta origin_row
    lda levels + Level::light,y
    sta fog_reach
    jsr fog_clear

    lda levels + Level::map,y
    ldx levels + Level::map + 1,y
    jsr rle_open
    ldax #cells
    jsr rle_unpack
    ldax #cells
    jsr grid_open

    ldy level
    lda levels + Level::stone,y
    pha
    ldx levels + Level::stone + 1,y
    lda levels + Level::stone + 2,y
    tay
    pla
    jsr colours_set_stone
    .assert * = find_markers, error, "must fall through"
.endproc

.proc find_markers
    lda #0
    sta gems_left
    sta trap_count
    lda #HERO + 1
    sta actor_count
    ldy #0
row:
    ldx #0
cell:
    jsr grid_cell
    cmp #Cell::GEM
    bne :+
    inc gems_left
:   cmp #Cell::START
    bcs actor
    jsr trap_add
    jmp next
actor:
    pha
    jsr actor_add
    pla
    cmp #Cell::TORCH
    lda #Cell::FLOOR
    bcc :+
    lda #Cell::WALL
:   jsr grid_set
next:
    inx
    cpx grid_width
    bne cell
    iny
    cpy grid_height
    bne row
    rts
.endproc

; Out: A/X = the loaded level's name.
.proc level_name
    ldy level
    lda levels + Level::name,y
    ldx levels + Level::name + 1,y
    rts
.endproc

; Out: A/X = a line about what is new on it.
.proc level_hint
    ldy level
    lda levels + Level::hint,y
    ldx levels + Level::hint + 1,y
    rts
.endproc

; Out: A = the seconds under which it pays a bonus.
.proc level_par
    ldy level
    lda levels + Level::par,y
    rts
.endproc

; Out: A/X = its music.
.proc level_tune
    ldax #cellar_tune
    ldy fog_reach
    beq :+
    ldax #dark_tune
:   rts
.endproc

.macro define_level file, width, height, light, par, stone, name, hint
    .local map, name_text, hint_text
    .addr map
    .byte width, height, light, par, stone
    .addr name_text, hint_text
    .pushseg
    .code
map:       .incbin file
name_text: .byte name, 0
hint_text: .byte hint, 0
    .popseg
.endmacro

.define SLATE    $0C, $00, $10
.define MOSS     $0B, $1B, $3B
.define SAPPHIRE $01, $11, $31
.define SAND     $08, $18, $37
.define AMETHYST $03, $00, $33
.define ICE      $0C, $1C, $3C

.rodata
levels:
    define_level "floor1.bin",  8,  6, 0, 25, {SLATE}, "THE CELLAR", "FIND THE STAIRS. LAVA BURNS!"
    define_level "floor2.bin", 10, 10, 0, 45, {MOSS}, "LOCK AND KEY", "EACH KEY OPENS ONE DOOR"
    define_level "floor3.bin", 12,  9, 0, 45, {SAPPHIRE}, "NO WAY BACK", "ARROWS LET YOU BY ONE WAY"
    define_level "floor4.bin", 14, 11, 0, 60, {SAND}, "THE SLIME PIT", "LEARN THEIR ROUNDS"
    define_level "floor5.bin", 14, 11, 0, 80, {AMETHYST}, "RESTLESS STONES", "THESE WALLS COME AND GO"
    define_level "floor6.bin", 14, 11, SMALL_LIGHT, 60, {ICE}, "LIGHTS OUT", "A LAMP WOULD HELP"
    define_level "floor7.bin", 16, 13, 0, 80, {SLATE}, "THE FORGE", "ALL OF IT AT ONCE"
    define_level "floor8.bin", 16, 15, SMALL_LIGHT, 120, {SAPPHIRE}, "THE DEEP", "THE EGG IS NEAR"
    .assert * - levels = FLOORS * .sizeof(Level), error, "FLOORS is out of date"
    define_level "title.bin", 16, 3, 0, 0, {SLATE}, " ", " "
