; Spikes and pillars: cells that sink and rise to one clock, with a warning before they rise.

.include "maze.inc"

MAX_TRAPS = 32
PERIOD    = 192         ; frames: down for the first half, up for the second
WARNING   = 28
TURNS     = 4           ; each frame looks at every fourth trap
RISING    = 1           ; added to the id of a trap that is down
UP        = 2

.zeropage
trap_count: .res 1
clock:      .res 1
trap:       .res 1

.bss
trap_column: .res MAX_TRAPS + 1 ; the last place takes those that do not fit
trap_row:    .res MAX_TRAPS + 1
trap_down:   .res MAX_TRAPS + 1 ; its id when it is down
trap_phase:  .res MAX_TRAPS + 1

.code

; Adds the cell if it is a trap, and sets the clock back. Traps past MAX_TRAPS stay as they are.
; In: A = its id, X, Y = where it is, which are kept.
.proc trap_add
    column = scratch

    stx column
    ldx #0
    stx clock
    cmp #Cell::SPIKES_DOWN
    beq found
    cmp #Cell::PILLAR_DOWN
    beq found
    ldx #PERIOD / 2
    sec
    sbc #UP
    cmp #Cell::SPIKES_DOWN
    beq found
    cmp #Cell::PILLAR_DOWN
    bne done
found:
    pha
    txa
    ldx trap_count
    sta trap_phase,x
    pla
    sta trap_down,x
    lda column
    sta trap_column,x
    tya
    sta trap_row,x
    cpx #MAX_TRAPS
    beq done
    inc trap_count
done:
    ldx column
    rts
.endproc

.proc traps_update
    lda trap_count
    beq done
    inc clock
    lda clock
    cmp #PERIOD / 2
    beq sound
    cmp #PERIOD
    bne look
    lda #0
    sta clock
sound:
    effect trap_effect
look:
    lda clock
    and #TURNS - 1
next:
    cmp trap_count
    bcs done
    sta trap
    tax
    jsr update_trap
    lda trap
    clc
    adc #TURNS
    bne next
done:
    rts
.endproc

; In: X = trap.
.proc update_trap
    lda trap_phase,x
    clc
    adc clock
    bcs wrap
    cmp #PERIOD
    bcc :+
wrap:
    sbc #PERIOD
:   ldy #0
    cmp #PERIOD / 2 - WARNING
    bcc set
    ldy #RISING
    cmp #PERIOD / 2
    bcc set
    jsr holds_hero
    beq set
    ldy #UP
set:
    tya
    clc
    adc trap_down,x
    pha
    ldy trap_row,x
    lda trap_column,x
    tax
    pla
    jmp grid_set
.endproc

; A pillar waits for the hero to get off it. In: X = trap. Out: Z set if it must wait.
.proc holds_hero
    lda trap_down,x
    cmp #Cell::PILLAR_DOWN
    bne done
    lda trap_column,x
    cmp foot_column
    bne :+
    lda trap_row,x
    cmp foot_row
    beq done
:   lda trap_column,x
    cmp actor_column + HERO
    bne done
    lda trap_row,x
    cmp actor_row + HERO
done:
    rts
.endproc
