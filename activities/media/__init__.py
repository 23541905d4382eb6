"""The pictures, sound, video and documents that teachers upload: what is accepted, how it is written, how it is sent."""
