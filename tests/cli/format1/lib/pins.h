Device sensor = d0;
