"""pygame's own drawing calls, on a canvas. Only those calls import pygame."""
