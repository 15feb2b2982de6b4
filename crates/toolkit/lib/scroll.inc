; Maps in ROM, a camera that scrolls over them, and the actors in them. `nesrun build` writes the
; structures that are in ROM.
.ifndef SCROLL_INC
SCROLL_INC = 1

.include "air.inc"
.include "nes.inc"
.include "text.inc"

; Scenery (scenery.s)

; What a background is painted with.
.struct Scenery
    colours     .addr       ; 32, the sprites' too
    tiles       .addr       ; 0 if they are in tile ROM
    tiles_bank  .byte
    tiles_count .byte
.endstruct

.struct Screen
    scenery     .tag Scenery
    nametable   .addr       ; 1,024 bytes
    bank        .byte
.endstruct

.global scenery_load, screen_draw

; The map (world.s)

; Each table has a byte for each id. Id 0 is the empty cell, and Tiled's tile n is id n + 1.
.struct Tileset
    scenery         .tag Scenery
    traits          .addr
    becomes         .addr   ; what a CELL_BREAKABLE cell is once it is destroyed
    top_left        .addr
    top_right       .addr
    bottom_left     .addr
    bottom_right    .addr
    attributes      .addr   ; the palette, in all four quarters of the byte
    text_attributes .byte   ; likewise, the palette in which the font is clearest
.endstruct

CELL_SOLID     = $80
CELL_PLATFORM  = $40        ; stops only what comes down on it
CELL_BREAKABLE = $20
CELL_HURTS     = $10        ; these two are for the game to look at
CELL_TAG       = $0F

.struct Map
    cells       .addr       ; strips of 16 ids: columns, or with MAP_DOWN rows
    first_marks .addr       ; a word for each strip: the mark of its first cell
    objects     .addr       ; in the camera's order, between two that are out of its reach
    tileset     .addr
    width       .word       ; in pixels
    height      .word
    flags       .byte
    bank        .byte       ; of the first three
.endstruct

MAP_DOWN = $80              ; it is 16 cells wide and scrolls up and down; else 15 high
MAP_BAR  = $40              ; a status bar covers the top of the screen

.global world_open, world_cell, world_destroy
.globalzp world             ; a copy of the open Map
.globalzp world_x, world_y  ; words: the pixel that a routine is to look at
.global world_marks, world_marks_end    ; the build's: 1 to 256 bytes, with a bit for each breakable
                                        ; cell and each object

; For the library's own modules.
.global world_look_up, world_look_outside, world_read_strip, world_find_mark, world_strip
.globalzp world_along       ; the axis that scrolls, as an offset from world_x: 0 or 2
.globalzp world_cross       ; the other

; Actors (actor.s, spawn.s)

ACTOR_FIELDS = 3

; It starts as a Body does, but for the two bytes in which a Box has its place on a screen.
.struct Actor
    kind    .byte           ; its object's class; 0 in a free slot
    flags   .byte           ; XORed into its sprites' attributes; FLIP_H and FLIP_V mirror the frame
    width   .byte           ; 1-255
    height  .byte
    dx      .byte
    dy      .byte
    hits    .byte
    across  .tag Axis
    down    .tag Axis
    physics .addr           ; AirPhysics
    input   .byte
    jumped  .byte
    state   .byte           ; these two are the game's own, and start at 0
    timer   .byte
    left    .word           ; pixels from the map's top left corner
    top     .word
    mark    .word
    fields  .byte ::ACTOR_FIELDS    ; its object's properties
.endstruct

.struct Object
    left    .word
    top     .word
    mark    .word
    fields  .byte ::ACTOR_FIELDS
    kind    .byte
    flags   .byte           ; FLIP_H and FLIP_V, as its editor shows it
    width   .byte
    height  .byte
.endstruct

.global actor_move, actor_step, actor_overlap
.globalzp actor_other

.global actor_place, actors_start, actors_update, actor_finish
.global actors, actors_end  ; the build's: the slots

; Moves a pointer on to the next slot. Carry is set if there is none. Destroys A.
.macro next_actor pointer
    lda pointer
    clc
    adc #.sizeof(Actor)
    sta pointer
    lda pointer+1
    adc #0
    sta pointer+1
    lda pointer
    cmp #<actors_end
    lda pointer+1
    sbc #>actors_end
.endmacro

; The camera (camera.s, stream.s, split.s, view.s)

CAMERA_MAX_SPEED  = 8
CAMERA_BAR_HEIGHT = 32
CAMERA_BAR        = $2400   ; its three rows of text start here

.global camera_start, camera_follow, camera_move, camera_destroy, camera_reset
.globalzp camera_x, camera_y    ; words: the map's pixel at the screen's top left corner
.globalzp camera_slack          ; how far an actor may stray from the middle, up to 96

.global camera_sprites_begin, actor_draw
.globalzp actor_frame

; As `vram_at` and `print`, in the status bar.
.macro bar_at column, row
    vram_at column, (CAMERA_BAR - NAMETABLE) / 32 + (row)
.endmacro

.macro bar_print column, row, string
    print column, (CAMERA_BAR - NAMETABLE) / 32 + (row), string
.endmacro

; For the library's own modules.
.global stream_line, stream_cell, stream_scroll, stream_bar, stream_line_bytes
.global split_nmi, split_flush, split_wanted

.struct Split
    on          .byte       ; in bit 7
    nametable   .byte       ; these four go to $2006, $2005, $2005 and $2006
    scroll_y    .byte
    scroll_x    .byte
    address     .byte
.endstruct

SPLIT_COLUMN = $80          ; added to a run's length in the VRAM queue: it goes down, not across

; Shifts a pixel's low byte in A down to its cell.
.macro pixel_to_cell
    .repeat 4
        lsr a
    .endrepeat
.endmacro

; Copies the word at an offset from a pointer. Destroys A and Y.
.macro word_from destination, pointer, offset
    .ifnblank offset
        ldy #offset
    .endif
    lda (pointer),y
    sta destination
    iny
    lda (pointer),y
    sta destination+1
.endmacro

.endif
