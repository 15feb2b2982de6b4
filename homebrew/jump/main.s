; Moon Hop: a rabbit climbs through six screens to reach the moon. It shows the motion module at
; work, on platforms from the collision module. All that decides the feel is in physics.s.

.include "game.inc"

.export main
.export every_nmi := sound_update

FIRST_NIGHT_SCREEN = 3
STATUS_ROW = 2

.zeropage
ticks:   .res 1             ; frames since the scene began
carrots: .res 1
tumbles: .res 1
seconds: .res 2
sixtieths: .res 1

.rodata
logo: .incbin "logo.map"

; Queues the byte at `value` as two digits.
.macro print_number column, row, value
    vram_at column, row
    lda value
    ldx #0
    ldy #2
    jsr number_draw
.endmacro

.code

.proc main
    jsr sound_init
    .assert * = title, error, "must fall through"
.endproc

.proc title
    lda #SCENE_TITLE
    jsr begin_scene
    ldax #16 | 8 << 8
    sta picture_width
    stx picture_height
    vram_at 8, 4
    lda #TILE_LOGO
    sta picture_base
    ldax #logo
    jsr picture_draw
    print 10, 15, "PRESS  START"
    print 8, 18, "A JUMP    B RUN"
    ldax #tune_night
    jsr sound_play_tune
    jsr screen_fade_in

:   jsr draw_sprites
    jsr start_pressed
    beq :-

    jsr screen_fade_out
    ldax #0
    stax seconds
    sta sixtieths
    sta carrots
    sta tumbles
    sta game_won
    ldax #tune_day
    jsr sound_play_tune
    lda #0
    .assert * = enter_screen, error, "must fall through"
.endproc

; In: A = the screen. The picture must be off.
.proc enter_screen
    jsr begin_scene
    vram_at 2, STATUS_ROW
    jsr screen_draw_name
    print 19, STATUS_ROW, {TILE_CARROT_ICON, "    ", TILE_CLOCK}
    jsr draw_status
    jsr screen_fade_in
    .assert * = play, error, "must fall through"
.endproc

.proc play
    jsr start_pressed
    beq :+
    jsr pause
:   jsr count_time
    jsr rabbit_update
    cmp #Outcome::LEFT_SCREEN
    beq next_screen
    bcs won
    jsr things_update
    jsr draw_status
    jsr draw_sprites
    jmp play

next_screen:
    jsr screen_fade_out
    inc scene
    lda scene
    cmp #FIRST_NIGHT_SCREEN
    bne :+
    ldax #tune_night
    jsr sound_play_tune
:   lda scene
    jmp enter_screen
.endproc

.proc won
    jsr sound_stop
    ldax #effect_moon
    jsr sound_play_effect
    lda #0
    sta ticks
sparkle:
    lda ticks
    and #$0F
    bne :+
    ldx rabbit + Box::left
    ldy rabbit + Box::top
    lda #TILE_SPARKLE
    jsr sparks_burst
:   jsr draw_sprites
    jsr start_pressed
    lda ticks
    cmp #80
    bne sparkle
    jsr screen_fade_out

    lda #SCENE_ENDING
    jsr begin_scene
    print 5, 12, "YOU REACHED THE MOON!"
    print 9, 16, "CARROTS    /24"
    print_number 18, 16, carrots
    print 9, 18, "TUMBLES"
    print_number 21, 18, tumbles
    print 9, 20, "SECONDS"
    vram_at 20, 20
    jsr draw_seconds
    jsr sprites_begin
    jsr rabbit_draw_cheering
    jsr sprites_end
    ldax #tune_ending
    jsr sound_play_tune
    jsr screen_fade_in
    inc game_won

:   jsr start_pressed
    beq :-
    jsr screen_fade_out
    jmp title
.endproc

; Sets up scene A. The screen must be off.
.proc begin_scene
    sta scene
    lda #0
    sta ticks
    jsr screen_load
    jsr things_load
    jsr sparks_clear
    .assert * = draw_sprites, error, "must fall through"
.endproc

.proc draw_sprites
    jsr sprites_begin
    jsr rabbit_draw
    jsr things_draw
    lda #SNOW
    sta sprite_flags
    jsr sparks_draw
    jmp sprites_end
.endproc

; Waits for the next frame and reads the pads.
; Out: zero flag clear if Start was pressed
.proc start_pressed
    inc ticks
    jsr frame_wait
    jsr pads_read
    lda pad_pressed
    and #BUTTON_START
    rts
.endproc

.proc pause
    lda #1
    jsr dim_and_hush
:   jsr start_pressed
    beq :-
    lda #0
dim_and_hush:
    pha
    jsr palette_show
    pla
    jmp sound_pause
.endproc

.proc count_time
    inc sixtieths
    lda sixtieths
    cmp #60
    bne done
    lda #0
    sta sixtieths
    bit seconds+1           ; stops long after the display has, rather than wrap
    bmi done
    inc seconds
    bne done
    inc seconds+1
done:
    rts
.endproc

.proc draw_status
    print_number 20, STATUS_ROW, carrots
    vram_at 25, STATUS_ROW
    .assert * = draw_seconds, error, "must fall through"
.endproc

.proc draw_seconds
    ldax seconds
    ldy #3
    jmp number_draw
.endproc
