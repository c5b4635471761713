#!/bin/sh
echo "Notes are named by their date."
