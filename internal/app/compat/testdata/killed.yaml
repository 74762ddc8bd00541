minimize: y
parameters: {x: {min: 0, max: 1}}
command: [sh, -c, 'if [ $LODE_TRIAL = 1 ] && mkdir killed; then kill -9 $PPID; fi; echo y={x}']
budget: 3
