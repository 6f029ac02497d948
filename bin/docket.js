#!/usr/bin/env node
import "../dist/docket.js";
