; Recursion that keeps its values on the stack.
again:
    lda #12
    jsr fibonacci
    jmp again

fibonacci:
    cmp #2
    bcc leaf
    sbc #1
    pha
    jsr fibonacci
    pla
    sec
    sbc #1
    jmp fibonacci
leaf:
    inc $00
    rts
