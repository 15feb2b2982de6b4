; The background: how each cell of egg_board looks, and panels laid over it.

.include "game.inc"

; Metatiles of levels/ground.csv.
GROUND_WATER   = 0          ; 16, by neighbours
GROUND_HEDGE   = 16         ; 16, by neighbours
GROUND_GRASS   = 32         ; 3 kinds
GROUND_FLOWERS = 35         ; 2 frames
GROUND_RIPPLE  = 37         ; 2 frames
GROUND_LILY    = 39
GROUND_NEST    = 40
GROUND_SHELL   = 41
GROUND_WALLS   = 42         ; bricks, red, blue
GROUND_VOID    = 45
GROUND_SHADE   = 46         ; from the left, the top, both

; A set of neighbours has bit (1 << direction) for each.
ALL_NEIGHBOURS = $0F
WET   = $01                 ; water draws no bank against these
LEAFY = $02                 ; nor a hedge its edge
TALL  = $04                 ; casts shade on grass

CELLS_A_SWEEP = 4

.zeropage
sweep: .res 1               ; the next cell that field_animate visits
phase: .res 1

.rodata

; By terrain.
ground:     .byte GROUND_GRASS, GROUND_FLOWERS, GROUND_WATER, GROUND_LILY
            .byte GROUND_NEST, GROUND_SHELL, GROUND_GRASS, GROUND_GRASS
            .byte GROUND_WALLS, GROUND_WALLS + 1, GROUND_WALLS + 2, GROUND_HEDGE
            .res 4, GROUND_VOID
family:     .byte 0, 0, WET, WET, 0, 0, 0, 0
            .byte WET | TALL, WET | TALL, WET | TALL, LEAFY | TALL, 0, 0, 0, WET | LEAFY
first_egg:  .byte 0, 0, 9, 18, 0, 0, 0, 0
; By half the set of tall neighbours to the left and above, from 1.
shades:     .byte GROUND_SHADE, 0, 0, GROUND_SHADE + 1, GROUND_SHADE + 2
; By type.
egg_offset: .byte 0, 0, 0, 0, 0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8

; Scatters tufts and ripples: each row reads `varieties` from another place.
row_shifts: .byte 0, 7, 13, 4, 10, 1, 14, 6, 11, 3, 8, 15, 5, 12, 2
varieties:  .byte 0, 1, 0, 0, 0, 2, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0

.code

; Fills egg_board from the room at A/X and puts the hen at its start.
; Out: eggs_left
.proc field_load
    cells = scratch+8
    index = scratch+10

    stax cells
    ldy #0
    sty eggs_left
cell:
    lda (cells),y
    sta egg_board,y
    and #EGG_TYPE
    beq :+
    inc eggs_left
:   lda (cells),y
    cmp #START
    bne :+
    sty index
:   iny
    cpy #CELLS
    bne cell
    jsr eggs_init
    lda index
    ldx #EGG_DOWN
    jmp hen_place
.endproc

; Draws every cell. The screen must be off.
.proc field_draw
    ldx #0
    stx sweep
:   jsr cell_draw
    inx
    cpx #CELLS
    bne :-
    rts
.endproc

; Sends a breeze down the field, a few cells a frame, with what is left of the VRAM queue.
.proc field_animate
    ldx sweep
cell:
    lda egg_board,x
    cmp #FLOWERS
    beq :+
    cmp #WATER
    bne :++
:   jsr cell_draw
:   inx
    txa
    and #CELLS_A_SWEEP - 1
    bne cell
    cpx #CELLS
    bne :+
    lda phase
    eor #1
    sta phase
    ldx #0
:   stx sweep
    rts
.endproc

; Queues cell X as it now is, keeping X.
.proc cell_draw
    cell = scratch+7

    stx cell
    lda egg_board,x
    and #EGG_TYPE
    beq bare
    tay
    lda egg_offset,y
    pha
    jsr terrain_of
    ldax #thing_metatiles
    stax metatiles
    pla
    clc
    adc first_egg,y
    jmp queue
bare:
    jsr ground_of
    pha
    ldax #ground_metatiles
    stax metatiles
    pla
queue:
    ldx cell
    jsr room_set_cell
    ldx cell
    rts
.endproc

; Out: A = the metatile of cell X without its egg.
.proc ground_of
    jsr terrain_of
    lda ground,y
    .assert GROUND_WATER = 0, error
    beq water
    cmp #GROUND_HEDGE
    beq hedge
    cmp #GROUND_GRASS
    beq grass
    cmp #GROUND_FLOWERS
    bne done
sway:
    clc
    adc phase
done:
    rts

grass:
    lda #TALL
    jsr neighbours_of
    and #1 << EGG_UP | 1 << EGG_LEFT
    beq :+
    lsr a
    tay
    lda shades-1,y
    rts
:   jsr variety_of
    ora #GROUND_GRASS
    rts

hedge:
    lda #LEAFY
    jsr neighbours_of
    ora #GROUND_HEDGE
    rts

water:
    lda #WET
    jsr neighbours_of
    cmp #ALL_NEIGHBOURS
    bne done
    jsr variety_of
    beq :+
    lda #GROUND_RIPPLE
    bne sway                ; always
:   lda #GROUND_WATER + ALL_NEIGHBOURS
    rts
.endproc

; Out: A = the set of cell X's neighbours that are of family A, or off the board. Keeps X.
.proc neighbours_of
    wanted    = scratch
    found     = scratch+1
    centre    = scratch+2
    direction = scratch+3

    sta wanted
    stx centre
    lda #EGG_UP
    sta direction
look:
    ldy direction
    lda centre
    clc
    adc egg_cell_steps,y
    cmp #CELLS
    bcs :+
    tax
    jsr terrain_of
    lda family,y
    and wanted
    cmp #1
:   rol found
    dec direction
    bpl look
    ldx centre
    lda found
    and #ALL_NEIGHBOURS
    rts
.endproc

; Out: Y = the terrain of cell X, 0 to 15.
.proc terrain_of
    lda egg_board,x
    .assert * = high_nybble, error, "must fall through"
.endproc

.proc high_nybble
    .repeat 4
        lsr a
    .endrepeat
    tay
    rts
.endproc

; Out: A and Z = 0 for most cells X, else 1 or 2.
.proc variety_of
    txa
    jsr high_nybble
    txa
    clc
    adc row_shifts,y
    and #$0F
    tay
    lda varieties,y
    rts
.endproc

; Out: sprite_x, sprite_y = the top left of cell A. Keeps X and Y.
.proc cell_to_sprite
    pha
    and #$F0
    sta sprite_y
    pla
    .repeat 4
        asl a
    .endrepeat
    sta sprite_x
    rts
.endproc

; Draws a framed panel from cell A to cell X. With the screen on, it unrolls over some frames.
.proc panel_draw
    first = scratch+8
    last  = scratch+9
    cell  = scratch+10
    sides = scratch+11

    sta first
    stx last
    sta cell
    ldax #thing_metatiles
    stax metatiles
next:
    ; The panel goes on in each direction in which this cell is not level with a corner.
    lda #0
    sta sides
    .repeat 4, side
        lda cell
        eor first + side .mod 2
        and #$F0 >> (side / 2 * 4)
        cmp #1
        rol sides
    .endrepeat
queue:
    lda sides
    clc
    adc #THING_PANEL
    ldx cell
    jsr room_set_cell
    bcc :+
    jsr frame_wait
    jmp queue

:   inc cell
    lda sides
    and #1 << EGG_RIGHT
    bne next
    lda sides
    and #1 << EGG_DOWN
    beq done
    dec cell
    lda cell                ; this row, the first column
    eor first
    and #$F0
    eor first
    clc
    adc #16
    sta cell
    jmp next
done:
    rts
.endproc
