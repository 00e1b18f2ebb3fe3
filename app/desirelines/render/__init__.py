"""Frames to pixels, with moderngl. Nothing here knows a learner."""
