; Maze: a chick goes down eight floors to bring back a lost egg. It shows grid.s and rle.s at work.
; This file is the course of a game: title, floors, lives, ending.

.include "maze.inc"

FRAMES_A_SECOND = 60
ALL_GEMS_POINTS = 500
SECOND_POINTS   = 10    ; for each second under a floor's par
DIRECTIONS      = BUTTON_UP | BUTTON_DOWN | BUTTON_LEFT | BUTTON_RIGHT

.zeropage
floor:     .res 1       ; from 0
lives:     .res 1
keys:      .res 1
outcome:   .res 1
animation: .res 1       ; frames shown since this life began
ticks:     .res 1       ; frames of the current second
countdown: .res 1

.bss
score:         .res 2
moves:         .res 2   ; on this floor
seconds:       .res 2
total_moves:   .res 2
total_seconds: .res 2

.code

.proc main
    jsr sound_init
    jsr hud_init
title:
    jsr title_screen
    lda #0
    sta floor
    sta total_moves
    sta total_moves + 1
    sta total_seconds
    sta total_seconds + 1
fresh_lives:
    lda #MAX_LIVES
    sta lives
    lda #0
    sta score
    sta score + 1
next_floor:
    jsr play_floor
    lda lives
    bne escaped
    jsr game_over_screen
    bcs fresh_lives
    bcc title
escaped:
    inc floor
    lda floor
    cmp #FLOORS
    bne next_floor
    lda #1
    sta game_won
    jsr ending_screen
    jmp title
.endproc

; Plays until the hero escapes or has no life left. What was picked up stays picked up.
.proc play_floor
    ldx floor
    jsr level_load
    lda #0
    sta keys
    sta ticks
    sta moves
    sta moves + 1
    sta seconds
    sta seconds + 1
    jsr floor_card
next_life:
    jsr begin_life
    jsr play_life
    lda outcome
    cmp #Outcome::ESCAPED
    beq escaped
    jsr lose_life
    jsr screen_fade_out
    lda lives
    bne next_life
    jmp view_join
escaped:
    jsr celebrate
    jsr screen_fade_out
    jmp view_join
.endproc

; Puts everyone at their starting places, and waits there for the first step.
.proc begin_life
    lda #Outcome::PLAYING
    sta outcome
    sta animation
    jsr actors_reset
    jsr hero_reset
    jsr fog_dim
    jsr fog_update
    lda #0
    ldx #GRID_MAX_HEIGHT
    jsr cells_draw_rows
    jsr hud_draw
    jsr view_split
    jsr draw_sprites
    jsr screen_fade_in
    jsr level_tune
    jsr sound_play_tune
:   jsr show_frame
    lda pad_held
    and #DIRECTIONS
    beq :-
    rts
.endproc

.proc play_life
    lda pad_pressed
    and #BUTTON_START
    beq :+
    jsr pause
:   jsr hero_update
    ldx #HERO + 1
    jsr actors_patrol
    jsr actors_touch_hero
    jsr traps_update
    jsr count_time
    jsr show_frame
    lda outcome
    beq play_life
    rts
.endproc

.proc count_time
    inc ticks
    lda ticks
    cmp #FRAMES_A_SECOND
    bne done
    lda #0
    sta ticks
    count_up seconds
    count_up total_seconds
done:
    rts
.endproc

.proc pause
    lda #1
    jsr sound_pause
    effect pause_effect
    ldax #paused_text
    jsr hud_say
:   jsr frame_wait
    jsr pads_read
    lda pad_pressed
    and #BUTTON_START
    beq :-
    ldax #hud_labels
    jsr hud_say
    lda #0
    jmp sound_pause
.endproc

.proc lose_life
    dec lives
    lda #Pose::HURT
    sta hero_pose
    lda #20
    sta shake
    jsr sound_stop
    effect hurt_effect
    jsr sparkle_on_hero
    lda #70
    jmp show_frames
.endproc

; Cheers, and adds the bonuses to the score.
.proc celebrate
    lda #Pose::CHEERING
    sta hero_pose
    tune escape_jingle
    jsr sparkle_on_hero
    ldax #clear_text
    ldy gems_left
    bne :+
    ldax #ALL_GEMS_POINTS
    jsr add_score
    ldax #all_gems_text
:   jsr hud_say
    lda #100
    jsr show_frames

    lda seconds + 1
    bne done
    jsr level_par
    sec
    sbc seconds
    bcc done
    beq done
    sta countdown
    ldax #time_bonus_text
    jsr hud_say
tally:
    ldax #SECOND_POINTS
    jsr add_score
    lda countdown
    and #3
    bne :+
    effect tally_effect
:   jsr show_frame
    dec countdown
    bne tally
    lda #30
    jmp show_frames
done:
    rts
.endproc

.proc sparkle_on_hero
    ldx foot_column
    ldy foot_row
    jmp sparkle_start
.endproc

; In: A/X = points. All eight floors hold far fewer than 65,535.
.proc add_score
    clc
    adc score
    sta score
    txa
    adc score + 1
    sta score + 1
    rts
.endproc

; In: A = how many.
.proc show_frames
    sta countdown
:   jsr show_frame
    dec countdown
    bne :-
    rts
.endproc

; Draws what has changed, waits for the frame, and reads the pads for the next.
.proc show_frame
    inc animation
    jsr draw_sprites
    jsr hud_update
    jsr colours_flicker
    jsr cells_draw_changes
    jsr frame_wait
    jmp pads_read
.endproc

.proc draw_sprites
    jsr view_update
    jsr sprites_begin
    jsr view_draw_marker
    jsr figures_draw
    jmp sprites_end
.endproc

.rodata
paused_text:     .byte "        PAUSED         ", 0
clear_text:      .byte "      FLOOR CLEAR!     ", 0
all_gems_text:   .byte "     ALL GEMS! +500    ", 0
time_bonus_text: .byte "       TIME BONUS      ", 0
