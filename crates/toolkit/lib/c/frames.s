; Linked only into a game that has no frames from sprites/, whose source would define these.

.export centred_frames : absolute = 0, centred_frames_end : absolute = 0
