@echo off
rem Windows: press Win+R, type shell:startup, and put this file in the folder that opens.
rem The path is where pipx and uv put the command.
start "Desire Lines" /min "%USERPROFILE%\.local\bin\desirelines.exe" gallery
