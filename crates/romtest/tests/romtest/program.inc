; The start of every test program. The program itself defines `reset`, and may define `nmi` and `irq`.

.segment "HEADER"
    .byte "NES", $1A, 4, 1, MAPPER << 4 | 1 ; vertical mirroring

.segment "CHR"
blank_tile: .res 16, $00
solid_tile: .res 16, $FF

.zeropage
frames: .res 1

.macro put address, value
    lda #value
    sta address
.endmacro

.macro wait_vblank
    .local poll
    bit $2002
poll:
    bit $2002
    bpl poll
.endmacro

; What a careful program does first. It leaves RAM alone but for `frames`.
.macro start_up
    sei
    ldx #$FF
    txs
    put frames, 0
    sta $2000
    sta $2001
    wait_vblank
    wait_vblank
.endmacro

.macro picture_on
    put $2000, $80
    put $2001, $1E
.endmacro

.macro wait_nmi
    .local poll
    lda frames
poll:
    cmp frames
    beq poll
.endmacro

; Waits for the last frame's sprite 0 hit to clear, and then for this frame's.
.macro wait_hit
    .local old, new
old:
    bit $2002
    bvs old
new:
    bit $2002
    bvc new
.endmacro

; Takes about 1280 cycles a count.
.macro delay count
    .local loop
    ldx #0
    ldy #count
loop:
    dex
    bne loop
    dey
    bne loop
.endmacro

.macro set_ppu_address address
    put $2006, >address
    put $2006, <address
.endmacro

; Writes `count` times 256 bytes of one value from a PPU address on.
.macro fill_video address, count, value
    .local loop
    set_ppu_address address
    lda #value
    ldx #0
    ldy #count
loop:
    sta $2007
    dex
    bne loop
    dey
    bne loop
.endmacro

.macro hide_sprites
    .local loop
    lda #$FF
    ldx #0
loop:
    sta $2004
    dex
    bne loop
.endmacro

.macro scroll_to_top
    put $2005, 0
    sta $2005
.endmacro

; Writes all that the picture is made of.
.macro clear_video
    fill_video $2000, 8, 0
    fill_video $3F00, 1, $21
    hide_sprites
    scroll_to_top
.endmacro

.macro forever
    jmp *
.endmacro

.code
.include "game.s"

.code
.ifndef nmi
nmi:
    inc frames
    rti
.endif

.segment "VECTORS"
    .addr nmi, reset
.ifdef irq
    .addr irq
.else
    .addr reset
.endif
