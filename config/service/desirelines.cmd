@echo off
rem `desirelines autostart` fills in the command. The code page is for names beyond ASCII.
chcp 65001 >nul
start "Desire Lines" /min COMMAND
