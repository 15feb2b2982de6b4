; Draws cells. Each gets a metatile made up on the spot from its id, its neighbours and its light.

.include "maze.inc"

CHANGES_A_FRAME = 4
ROCK = Cell::START      ; what lies beyond the wall around the grid

; The first blocks of art/cells.16.png hold pieces; the rest are cells, from Cell::STAIRS on.
WALL_LEFT  = CELL_TILES + 0     ; +1 with an edge to the north, +2 with one to the side
WALL_RIGHT = CELL_TILES + 4
WALL_FACE  = CELL_TILES + 8     ; left, right; +2 with an edge to the side
SHADOW     = CELL_TILES + 12
ROCK_TOP   = CELL_TILES + 14
BARE_FLOOR = CELL_TILES + 16
LAVA_BANK  = CELL_TILES + 20
ROCK_BELOW = CELL_TILES + 22
FIRST_CELL = CELL_TILES + 24

.zeropage
column:       .res 1    ; on the grid; negative or large outside it
row:          .res 1
left_to_draw: .res 1

top_left:     .res 1    ; a metatile table of one row
top_right:    .res 1
bottom_left:  .res 1
bottom_right: .res 1
palette:      .res 1

.code

; Draws whole rows, with the screen off. In: A = the first, in the nametable; X = how many.
.proc cells_draw_rows
    stx left_to_draw
    sec
    sbc origin_row
    sta row
next_row:
    lda #0
    sec
    sbc origin_column
    sta column
:   jsr draw_cell
    inc column
    lda column
    clc
    adc origin_column
    cmp #GRID_MAX_WIDTH
    bne :-
    inc row
    dec left_to_draw
    bne next_row
:   jsr grid_next_change        ; they are all up to date
    bcc :-
    rts
.endproc

; Draws a few of the cells that have changed. The others keep until the next frame.
.proc cells_draw_changes
    lsr fog_moved
    bcs done
    lda #CHANGES_A_FRAME
    sta left_to_draw
next:
    lda #ROOM_CELL_BYTES
    jsr vram_reserve
    bcs done
    jsr grid_next_change
    bcs done
    stx column
    sty row
    jsr draw_cell
    dec left_to_draw
    bne next
done:
    rts
.endproc

.proc draw_cell
    ldx column
    ldy row
    jsr fog_light_at
    bne seen
    sta top_left
    sta top_right
    sta bottom_left
    sta bottom_right
    beq dim
seen:
    pha
    jsr compose
    pla
    cmp #Light::LIT
    beq queue
dim:
    lda #DIM
    sta palette
queue:
    ldax #top_left
    stax metatiles
    lda row
    clc
    adc origin_row
    .repeat 4
        asl a
    .endrepeat
    adc origin_column
    adc column
    tax
    lda #0
    jmp room_set_cell
.endproc

; Chooses the tiles and palette of the cell at X, Y.
.proc compose
    lda #STONE
    sta palette
    jsr terrain_at
    cmp #Cell::WALL
    beq compose_wall
    bcc bare_floor
    cmp #ROCK
    beq rock

    tax
    lda palettes - Cell::STAIRS,x
    sta palette
    txa
    asl a
    asl a
    adc #FIRST_CELL - 4 * Cell::STAIRS
    jsr set_block
    cpx #Cell::LAVA
    bne done
    ldx column
    dey
    jsr terrain_at
    cmp #Cell::LAVA
    beq done
    lda #LAVA_BANK
    bne set_top
bare_floor:
    lda #BARE_FLOOR
    jsr set_block
    dey
    jsr terrain_at
    cmp #Cell::WALL
    bne done
    lda #SHADOW
    bne set_top
rock:
    lda #ROCK_BELOW - 2
    jsr set_block
    lda #ROCK_TOP
    bne set_top
done:
    rts
.endproc

; In: A = the first of four tiles. Keeps X, Y.
.proc set_block
    ora #3
    sta bottom_right
    and #<~1
    sta bottom_left
    and #<~3
    .assert * = set_top, error, "must fall through"
.endproc

; In: A = the first of two tiles. Keeps X, Y.
.proc set_top
    sta top_left
    ora #1
    sta top_right
    rts
.endproc

; A wall has an edge wherever its neighbour is no wall, and to the south a face of bricks.
.proc compose_wall
    dex
    jsr is_open
    asl a
    sta bottom_left
    inx
    inx
    jsr is_open
    asl a
    sta bottom_right
    dex
    dey
    jsr is_open
    pha
    ora bottom_left
    ora #WALL_LEFT
    sta top_left
    pla
    ora bottom_right
    ora #WALL_RIGHT
    sta top_right
    iny
    iny
    jsr is_open
    tax
    lda bottom_left
    ora lower_lefts,x
    sta bottom_left
    lda bottom_right
    ora lower_rights,x
    sta bottom_right
    rts
.endproc

; In: X, Y, which are kept. Out: A = 0 for a wall, else 1.
.proc is_open
    jsr terrain_at
    eor #Cell::WALL
    beq :+
    lda #1
:   rts
.endproc

; Like grid_cell, with a wall all round the grid and ROCK beyond it.
.proc terrain_at
    jsr grid_cell
    bcc done
    lda #ROCK
    cpx #$FF
    beq :+
    cpx grid_width
    beq :+
    bcs done
:   cpy #$FF
    beq wall
    cpy grid_height
    beq wall
    bcs done
wall:
    lda #Cell::WALL
done:
    rts
.endproc

.rodata

lower_lefts:  .byte WALL_LEFT, WALL_FACE
lower_rights: .byte WALL_RIGHT, WALL_FACE + 1

palettes:
    .byte GOLD, FIRE, GOLD, GOLD        ; stairs, gem, key, door
    .byte FIRE, GOLD, GOLD, FIRE        ; heart, lamp, egg, lava
    .byte FIRE, FIRE, FIRE              ; spikes
    .byte GOLD, GOLD, GOLD, GOLD        ; arrows
    .byte STONE, STONE, STONE           ; pillars
    .assert * - palettes = Cell::START - Cell::STAIRS, error, "a cell has no palette"
